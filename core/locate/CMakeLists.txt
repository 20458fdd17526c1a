target_sources(emberline_core PRIVATE
  debuginfod_cache.cc
  file_search.cc
  matching.cc
  recorded_path.cc
  source_files.cc
  toolchains.cc
)
