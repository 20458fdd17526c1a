target_sources(emberline_core PRIVATE
  analysis.cc
  call_tree.cc
  draft.cc
  frame_filters.cc
  identity.cc
  idle.cc
  label_filter.cc
  metric_values.cc
  noise.cc
  recursion.cc
  row_filter.cc
  row_steps.cc
  sample_choice.cc
  stacks.cc
  transforms.cc
  weights.cc
)
