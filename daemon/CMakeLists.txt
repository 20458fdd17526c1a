add_library(emberline_daemon STATIC
  briefs/brief.cc
  briefs/brief_writer.cc
  briefs/findings_brief.cc
  briefs/function_briefs.cc
  briefs/leaks_brief.cc
  briefs/overview_brief.cc
  cli/brief_reports.cc
  cli/help.cc
  cli/invocation.cc
  cli/leaks_text.cc
  cli/options.cc
  cli/page.cc
  cli/record_command.cc
  cli/report.cc
  cli/run.cc
  cli/serve.cc
  cli/terminal.cc
  cli/text_reports.cc
  editor/annotations.cc
  editor/display_text.cc
  editor/hover.cc
  editor/hover_markup.cc
  editor/inline_costs.cc
  fetch/curl_library.cc
  fetch/debuginfod.cc
  fetch/downloads.cc
  fetch/exchange.cc
  fetch/fetch.cc
  fetch/proxy.cc
  fetch/reply.cc
  fetch/system_proxy.cc
  fetch/url.cc
  mcp/methods.cc
  mcp/profile_library.cc
  mcp/tools.cc
  methods/annotation.cc
  methods/commands.cc
  methods/document.cc
  methods/export.cc
  methods/methods.cc
  methods/native.cc
  methods/profile.cc
  methods/record.cc
  methods/report.cc
  methods/servers.cc
  methods/session.cc
  methods/source.cc
  methods/summary.cc
  methods/time.cc
  methods/view.cc
  operations/export.cc
  operations/open.cc
  operations/output.cc
  operations/previews.cc
  operations/shown_files.cc
  operations/symbol_fetcher.cc
  pyroscope/client.cc
  pyroscope/download.cc
  pyroscope/query.cc
  rpc/log.cc
  rpc/server.cc
  rpc/thread_scheduler.cc
  rpc/transport.cc
  state/documents.cc
  state/profile_store.cc
  state/recorded_uri.cc
  state/reloader.cc
  state/snapshot.cc
  state/source_search.cc
  state/text_edits.cc
  state/workspace.cc
)
add_custom_command(OUTPUT querier.pb.cc querier.pb.h DEPENDS pyroscope/querier.proto
  COMMAND "${PROTOC}" "--proto_path=${CMAKE_CURRENT_SOURCE_DIR}/pyroscope" --cpp_out=. querier.proto)
target_sources(emberline_daemon PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/querier.pb.cc")
target_include_directories(emberline_daemon SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(emberline_daemon
  PUBLIC emberline_protocol Boost::url
  PRIVATE curl)
target_compile_definitions(emberline_daemon PUBLIC EMBERLINE_VERSION="${PROJECT_VERSION}")
add_subdirectory(record)
compile_by_folder(emberline_daemon)

add_executable(emberline main.cc)
target_link_libraries(emberline PRIVATE emberline_daemon)
add_platform_files(emberline)
install(TARGETS emberline)
