target_sources(emberline_core PRIVATE
  decimal.cc
  encoding.cc
  file.cc
  gzip.cc
  input.cc
  json.cc
  unwrap.cc
  zip.cc
)
