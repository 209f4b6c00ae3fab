add_executable(gg_baseline baseline.c)
target_link_libraries(gg_baseline PRIVATE PkgConfig::SIMGRID)
# It stands for stock SimGrid, whose own leaks are not ours to check.
target_compile_options(gg_baseline PRIVATE -fno-sanitize=all)
target_link_options(gg_baseline PRIVATE -fno-sanitize=all)
set_target_properties(gg_baseline PROPERTIES OUTPUT_NAME baseline RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(gg_client client.c)
target_link_libraries(gg_client PRIVATE gossipgrid)
set_target_properties(gg_client PROPERTIES OUTPUT_NAME client RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
