target_sources(emberline_core PRIVATE
  boxes.cc
  flame.cc
  info.cc
  lines.cc
  match_index.cc
  rows.cc
  selected.cc
  top.cc
  call_graph.cc
  graph.cc
  listing.cc
  samples.cc
  tags.cc
  printed.cc
)
