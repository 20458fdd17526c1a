target_sources(emberline_tests PRIVATE url_test.cc)
