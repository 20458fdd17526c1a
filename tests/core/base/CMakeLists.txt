target_sources(emberline_tests PRIVATE text_test.cc warnings_test.cc)
