target_sources(emberline_core PRIVATE
  comments.cc
  current_code.cc
  declaring_files.cc
  evidence.cc
  file_history.cc
  fit.cc
  git.cc
  kept_texts.cc
  line_map.cc
  named_commits.cc
  outline.cc
  recorded_code.cc
  route.cc
  spelled_name.cc
  text_identity.cc
  version_search.cc
)
