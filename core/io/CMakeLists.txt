target_sources(emberline_core PRIVATE
  file.cc
  gzip.cc
  input.cc
)
