target_sources(emberline_tests PRIVATE editor_test.cc local_daemon.cc requests_test.cc text_edits_test.cc)
