find_package(PkgConfig REQUIRED)
pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET simgrid>=3.32)
pkg_check_modules(IGRAPH REQUIRED IMPORTED_TARGET igraph>=0.10)
pkg_check_modules(CGRAPH REQUIRED IMPORTED_TARGET libcgraph)
pkg_check_modules(ALGEBRA REQUIRED IMPORTED_TARGET openblas lapacke)
pkg_check_modules(SUPPORT REQUIRED IMPORTED_TARGET glib-2.0>=2.68 yaml-0.1 jansson libxml-2.0)
pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET zlib liblzma)
find_package(BZip2 REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

# What every source file of the project builds with.
add_library(gg_internal INTERFACE)
target_include_directories(gg_internal INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_include_directories(gg_internal SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(gg_internal INTERFACE PkgConfig::SIMGRID PkgConfig::IGRAPH PkgConfig::CGRAPH PkgConfig::ALGEBRA
                      PkgConfig::SUPPORT PkgConfig::COMPRESSION BZip2::BZip2 ${CSV_LIBRARY} ${CMAKE_DL_LIBS} m)
