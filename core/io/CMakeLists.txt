target_sources(emberline_core PRIVATE
  decimal.cc
  encoding.cc
  file.cc
  file_parts.cc
  fingerprint.cc
  gzip.cc
  input.cc
  json.cc
  pending_file.cc
  text_file.cc
  unwrap.cc
  uri.cc
  zip.cc
  zstd.cc
)
