add_library(emberline_daemon STATIC
  handlers/profiles.cc
  handlers/views.cc
  inputs.cc
  log.cc
  profiles.cc
  serve.cc
  server/server.cc
  lsp/editor.cc
  lsp/features.cc
  source/annotations.cc
  source/bind.cc
  source/reload.cc
  source/sources.cc
  source/workspace.cc
  fetch/connection.cc
  fetch/fetch.cc
  fetch/reply.cc
  fetch/url.cc
  pending_file.cc
)
target_link_libraries(emberline_daemon
  PUBLIC emberline_protocol
  PRIVATE Boost::program_options OpenSSL::SSL)
target_compile_definitions(emberline_daemon PRIVATE EMBERLINE_VERSION="${PROJECT_VERSION}")

add_executable(emberline main.cc)
target_link_libraries(emberline PRIVATE emberline_daemon)
if(EMBERLINE_STATIC)
  target_link_options(emberline PRIVATE -static)
endif()
install(TARGETS emberline)
