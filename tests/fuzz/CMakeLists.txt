# The targets are plain functions, so that any compiler can run them on the kept inputs.
add_library(emberline_fuzz_targets STATIC requests.cc targets.cc uses.cc)
target_link_libraries(emberline_fuzz_targets PUBLIC emberline_test_support)

target_sources(emberline_tests PRIVATE inputs_test.cc)
target_link_libraries(emberline_tests PRIVATE emberline_fuzz_targets)

if(EMBERLINE_FUZZER)
  add_executable(emberline_fuzz main.cc mutations.cc)
  target_link_libraries(emberline_fuzz PRIVATE emberline_fuzz_targets)
  target_link_options(emberline_fuzz PRIVATE -fsanitize=fuzzer)
  # Nothing in these is fuzzed, and so they build several times faster.
  target_compile_options(emberline_fuzz PRIVATE -fno-sanitize=fuzzer-no-link)
  target_compile_options(emberline_daemon PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
  target_compile_options(emberline_tests PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
