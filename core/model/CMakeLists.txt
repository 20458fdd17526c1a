target_sources(emberline_core PRIVATE
  held.cc
  memory_claim.cc
  metric_names.cc
  metrics.cc
  profile_builder.cc
  sample_worth.cc
  stack_builder.cc
  string_pool.cc
  symbol_builder.cc
  times.cc
  units.cc
)
