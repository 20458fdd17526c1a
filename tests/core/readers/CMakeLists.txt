target_sources(emberline_tests PRIVATE
  bad_numbers_test.cc
  binary_formats_test.cc
  call_graph_dialects_test.cc
  dialects_test.cc
  folded_test.cc
  jfr_test.cc
  json_formats_test.cc
  json_writers_test.cc
  memory_formats_test.cc
  perf_test.cc
  perf_waits_test.cc
  reading.cc
  recognition_test.cc
  sample_files_test.cc
  text_formats_test.cc
)
