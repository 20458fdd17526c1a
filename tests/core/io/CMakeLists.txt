target_sources(emberline_tests PRIVATE files_test.cc)
