target_sources(emberline_core PRIVATE
  cells.cc
  file_report.cc
  file_search.cc
  line_map.cc
  line_view.cc
  matching.cc
  placement.cc
  recorded_path.cc
  source_files.cc
  source_map.cc
  text_file.cc
  toolchains.cc
  uri.cc
)
