target_sources(emberline_tests PRIVATE encoding_test.cc files_test.cc)
