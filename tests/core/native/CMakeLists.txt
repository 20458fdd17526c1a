target_sources(emberline_tests PRIVATE jvm_lines_test.cc other_systems_test.cc
  symbolize_test.cc)
