target_sources(emberline_tests PRIVATE record_test.cc)
