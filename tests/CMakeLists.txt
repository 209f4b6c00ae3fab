# Each test_NAME.c is one CUnit suite, and one CTest test. `gg_tests NAME [TEST]` runs it by hand.
pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)
file(GLOB suites CONFIGURE_DEPENDS test_*.c)
file(GLOB support CONFIGURE_DEPENDS support/*.c)

add_executable(gg_tests ${suites} ${support})
target_link_libraries(gg_tests PRIVATE gg_core PkgConfig::CUNIT)
target_include_directories(gg_tests PRIVATE .)
target_compile_definitions(gg_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_compile_options(gg_tests PRIVATE -O1)
add_dependencies(gg_tests gg_command gg_helper)
# The tests hold the library's code, which looks for the helper beside itself.
file(CREATE_LINK ../${GG_HELPER_FOLDER} ${CMAKE_CURRENT_BINARY_DIR}/${GG_HELPER_FOLDER} SYMBOLIC)

foreach(suite ${suites})
  string(REGEX REPLACE ".*/test_(.*)\\.c$" "\\1" name ${suite})
  add_test(NAME ${name} COMMAND gg_tests ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()
add_dependencies(gg_tests gg_baseline)
add_dependencies(gg_tests race meeting traffic traffic_s4u)
add_subdirectory(fuzz)

# A sanitised library cannot be linked as users link it.
if(NOT GG_SANITIZE)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check ${PROJECT_BINARY_DIR})
endif()
