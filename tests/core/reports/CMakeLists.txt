target_sources(emberline_tests PRIVATE changes_test.cc file_report_test.cc)
