target_sources(emberline_tests PRIVATE legacy_test.cc)
