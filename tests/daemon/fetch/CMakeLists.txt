target_sources(emberline_tests PRIVATE downloads_test.cc url_test.cc)
