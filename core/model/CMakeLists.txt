target_sources(emberline_core PRIVATE
  memory_claim.cc
  metrics.cc
  profile_builder.cc
  stack_builder.cc
  string_pool.cc
  symbol_builder.cc
  times.cc
  units.cc
)
