target_sources(emberline_tests PRIVATE paths_test.cc)
