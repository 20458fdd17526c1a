target_sources(emberline_core PRIVATE
  tool.cc
)
