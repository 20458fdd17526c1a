target_sources(emberline_core PRIVATE
  environment_posix.cc
  files_posix.cc
  memory_posix.cc
  network_posix.cc
  signals_posix.cc
)
