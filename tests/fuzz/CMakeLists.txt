# libFuzzer targets, which `./dev fuzz` builds with clang. Other builds only list them, for the linter.
foreach(name table topology scenario weather libsvm array platform)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE gg_core -fsanitize=fuzzer)
endforeach()
