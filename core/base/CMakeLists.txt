target_sources(emberline_core PRIVATE
  cache.cc
  posix.cc
  regex.cc
  text.cc
  warnings.cc
)
