target_sources(emberline_core PRIVATE
  line_map.cc
)
