target_sources(emberline_tests PRIVATE
  filters_test.cc
  naive.cc
  property_test.cc
  random_input.cc
  reports_test.cc
  row_filters_test.cc
  time_test.cc
  waiting_test.cc
)
