target_sources(emberline_tests PRIVATE
  editor_test.cc
  local_daemon.cc
  lsp_clients_test.cc
  previews_test.cc
  requests_test.cc
  text_edits_test.cc
)
