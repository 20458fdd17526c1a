target_sources(emberline_core PRIVATE
  combine.cc
  doubts.cc
  drop_frames.cc
  load.cc
  reconcile.cc
  series.cc
  sides.cc
)
