target_sources(emberline_tests PRIVATE load_test.cc series_test.cc)
