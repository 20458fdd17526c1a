target_sources(emberline_tests PRIVATE writers_test.cc)
