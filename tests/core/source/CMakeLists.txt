target_sources(emberline_tests PRIVATE lines_test.cc paths_test.cc)
