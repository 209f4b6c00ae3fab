# Builds on its own against an installed gossipgrid, or as part of gossipgrid's build.
cmake_minimum_required(VERSION 3.21)
project(gossipgrid_examples LANGUAGES C CXX)

if(NOT TARGET gossipgrid::gossipgrid)
  find_package(gossipgrid 0.1 REQUIRED)
endif()

add_executable(race client/race.c)
target_link_libraries(race PRIVATE gossipgrid::gossipgrid)

foreach(plugin meeting wells)
  add_library(${plugin} MODULE plugin/${plugin}.c)
  target_link_libraries(${plugin} PRIVATE gossipgrid::gossipgrid)
  set_target_properties(${plugin} PROPERTIES PREFIX "")
endforeach()

# These two are SimGrid programs.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET simgrid)
add_executable(traffic attach/traffic.c)
add_executable(traffic_s4u attach/traffic_s4u.cpp)
target_compile_features(traffic_s4u PRIVATE cxx_std_17)
target_link_libraries(traffic PRIVATE gossipgrid::gossipgrid PkgConfig::SIMGRID)
target_link_libraries(traffic_s4u PRIVATE gossipgrid::gossipgrid PkgConfig::SIMGRID)
