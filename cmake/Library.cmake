# gg_core holds all code but the command's. The tests link it directly, and so reach what the library hides.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli|api/helper|process/startup)/")
add_library(gg_core STATIC ${core_sources})
target_link_libraries(gg_core PUBLIC gg_internal)

# Each *.simd.c is built again per instruction set: see src/math/simd.h.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(simd_sources ${core_sources})
  list(FILTER simd_sources INCLUDE REGEX "\\.simd\\.c$")
  set(flags_avx2 -mavx2 -mfma)
  set(flags_avx512 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma)
  foreach(isa avx2 avx512)
    add_library(gg_${isa} OBJECT ${simd_sources})
    target_link_libraries(gg_${isa} PRIVATE gg_internal)
    target_compile_definitions(gg_${isa} PRIVATE GG_ISA=${isa})
    target_compile_options(gg_${isa} PRIVATE ${flags_${isa}})
    target_sources(gg_core PRIVATE $<TARGET_OBJECTS:gg_${isa}>)
    list(APPEND simd_objects $<TARGET_OBJECTS:gg_${isa}>)
  endforeach()
endif()

# libgossipgrid exports what the public headers mark GG_API. Binding at load spares every forked run that work.
add_library(gossipgrid SHARED $<TARGET_OBJECTS:gg_core> ${simd_objects})
add_library(gossipgrid::gossipgrid ALIAS gossipgrid)
target_link_libraries(gossipgrid PRIVATE $<BUILD_INTERFACE:gg_internal>)
target_include_directories(gossipgrid INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set(exports ${PROJECT_SOURCE_DIR}/src/api/exports.map)
target_link_options(gossipgrid PRIVATE LINKER:--version-script=${exports},--no-undefined,--build-id
                    LINKER:-Bsymbolic-functions,-z,now)
set_target_properties(gossipgrid PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1
                      LINKER_LANGUAGE CXX LINK_DEPENDS ${exports})

# Every program that forks runs links this, which only works in an executable.
add_library(gg_one_thread OBJECT src/process/startup/one_thread.c)

# The library finds its helper in GG_HELPER_FOLDER beside itself, in the build tree and when installed.
set(GG_HELPER_FOLDER gossipgrid-${PROJECT_VERSION})
set_source_files_properties(src/api/client.c PROPERTIES COMPILE_DEFINITIONS GG_HELPER_FOLDER="${GG_HELPER_FOLDER}")
add_executable(gg_helper src/api/helper/main.c)
target_include_directories(gg_helper PRIVATE src)
target_link_libraries(gg_helper PRIVATE gossipgrid gg_one_thread)
set_target_properties(gg_helper PROPERTIES OUTPUT_NAME helper RUNTIME_OUTPUT_DIRECTORY ${GG_HELPER_FOLDER}
                      INSTALL_RPATH "$ORIGIN/..")

# The Python package lies there too. Running that folder is the helper for plug-ins that are scripts.
set(python_folder ${PROJECT_BINARY_DIR}/${GG_HELPER_FOLDER}/python)
file(MAKE_DIRECTORY ${python_folder})
foreach(name gossipgrid __main__.py)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/${name} ${python_folder}/${name} SYMBOLIC)
endforeach()

# The command sees only the public API. It finds the shipped scenarios relative to itself.
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH bin_to_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
add_executable(gg_command ${cli_sources})
target_include_directories(gg_command PRIVATE src)
target_compile_definitions(gg_command PRIVATE GG_BIN_TO_DATA="${bin_to_data}")
target_link_libraries(gg_command PRIVATE gossipgrid gg_one_thread PkgConfig::SUPPORT m)
set_target_properties(gg_command PROPERTIES OUTPUT_NAME gossipgrid INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gossipgrid)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenarios ${PROJECT_BINARY_DIR}/share/gossipgrid/scenarios SYMBOLIC)

# UBSan's check of virtual calls needs type information that SimGrid does not export for its Dijkstra zone.
if(GG_SANITIZE)
  set_source_files_properties(src/simgrid/shim_dijkstra.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
