target_sources(emberline_tests PRIVATE symbols_test.cc)
