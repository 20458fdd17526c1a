target_sources(emberline_tests PRIVATE tool_test.cc)
