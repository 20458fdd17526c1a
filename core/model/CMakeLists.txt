target_sources(emberline_core PRIVATE
  metrics.cc
  profile_builder.cc
  stack_builder.cc
  string_pool.cc
  symbol_builder.cc
  units.cc
  times.cc
)
