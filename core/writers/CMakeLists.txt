target_sources(emberline_core PRIVATE
  callgrind.cc
  merged_stacks.cc
  pprof.cc
  stack_formats.cc
)
