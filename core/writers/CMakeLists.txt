target_sources(emberline_core PRIVATE
  callgrind.cc
  dot.cc
  drawing.cc
  merged_stacks.cc
  pprof.cc
  stack_formats.cc
  svg.cc
  weblist.cc
)
