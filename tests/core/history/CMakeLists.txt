target_sources(emberline_tests PRIVATE kept_texts_test.cc line_map_test.cc outline_test.cc)
