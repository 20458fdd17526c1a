target_sources(emberline_core PRIVATE
  cache.cc
  characters.cc
  limits.cc
  path_text.cc
  regex.cc
  text.cc
  warnings.cc
)
