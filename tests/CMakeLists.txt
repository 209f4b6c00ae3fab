# Each test_NAME.c is one CUnit suite, and each of its tests is the CTest test NAME.TEST.
# `gg_tests NAME [TEST]` runs them by hand.
pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)
file(GLOB suites CONFIGURE_DEPENDS test_*.c)
file(GLOB support CONFIGURE_DEPENDS support/*.c)

add_executable(gg_tests ${suites} ${support})
target_link_libraries(gg_tests PRIVATE gg_core gg_one_thread PkgConfig::CUNIT)
target_include_directories(gg_tests PRIVATE .)
target_compile_definitions(gg_tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_compile_options(gg_tests PRIVATE -O1)
add_dependencies(gg_tests gg_command gg_helper)
# The tests hold the library's code, which looks for the helper beside itself.
file(CREATE_LINK ../${GG_HELPER_FOLDER} ${CMAKE_CURRENT_BINARY_DIR}/${GG_HELPER_FOLDER} SYMBOLIC)

file(GENERATE OUTPUT register.cmake INPUT register.cmake.in)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/register.cmake)
add_dependencies(gg_tests gg_baseline)
add_dependencies(gg_tests race meeting wells traffic traffic_s4u)
add_subdirectory(fuzz)

# A sanitised library cannot be linked as users link it.
if(NOT GG_SANITIZE)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check ${PROJECT_BINARY_DIR})

  # Each test_NAME.py is the CTest test python.NAME. Debian's packages of NumPy and pytest serve Debian's Python.
  set(GG_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that runs the tests")
  set(python_environment PYTHONPATH=${PROJECT_BINARY_DIR}/${GG_HELPER_FOLDER}/python PYTHONDONTWRITEBYTECODE=1
      GOSSIPGRID_BUILD=${PROJECT_BINARY_DIR} GOSSIPGRID_PYTHON=${GG_PYTHON})
  file(GLOB python_suites CONFIGURE_DEPENDS python/test_*.py)
  foreach(suite ${python_suites})
    string(REGEX REPLACE ".*/test_(.*)\\.py$" "python.\\1" name ${suite})
    add_test(NAME ${name} COMMAND ${GG_PYTHON} -m pytest -q -p no:cacheprovider ${suite})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${python_environment}")
  endforeach()
endif()
