add_library(emberline_daemon STATIC
  cli/help.cc
  cli/invocation.cc
  cli/page.cc
  cli/report.cc
  cli/text_reports.cc
  export/bind.cc
  export/export.cc
  fetch/connection.cc
  fetch/downloads.cc
  fetch/fetch.cc
  fetch/reply.cc
  fetch/url.cc
  handlers/profiles.cc
  handlers/reports.cc
  handlers/times.cc
  handlers/views.cc
  inputs.cc
  log.cc
  lsp/editor.cc
  lsp/features.cc
  native/disassembly.cc
  pending_file.cc
  profiles.cc
  serve.cc
  server/server.cc
  source/annotations.cc
  source/bind.cc
  source/reload.cc
  source/sources.cc
  source/workspace.cc
  source_text.cc
)
target_link_libraries(emberline_daemon
  PUBLIC emberline_protocol
  PRIVATE Boost::program_options OpenSSL::SSL)
target_compile_definitions(emberline_daemon PUBLIC EMBERLINE_VERSION="${PROJECT_VERSION}")
compile_by_folder(emberline_daemon)

add_executable(emberline main.cc)
target_link_libraries(emberline PRIVATE emberline_daemon)
if(EMBERLINE_STATIC)
  target_link_options(emberline PRIVATE -static)
  # Not otherwise, so that sanitizers keep their own allocator.
  target_sources(emberline PRIVATE memory.cc)
endif()
install(TARGETS emberline)
