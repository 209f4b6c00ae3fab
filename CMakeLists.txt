cmake_minimum_required(VERSION 3.21)
project(gossipgrid VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Simulator for decentralised learning over real networks")

option(GG_STRICT "Treat warnings as errors" OFF)
option(GG_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GG_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)
include(cmake/Templates.cmake)
include(cmake/Install.cmake)

if(GG_TESTS)
  enable_testing()
  add_subdirectory(analysis/bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
