target_sources(emberline_core PRIVATE
  file_search.cc
  matching.cc
  recorded_path.cc
  source_files.cc
  toolchains.cc
)
