target_sources(emberline_tests PRIVATE line_map_test.cc)
