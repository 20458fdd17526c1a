#include "daemon/cli/serve.h"

#include <cstdlib>

#include "core/base/error.h"
#include "core/io/pending_file.h"
#include "core/locate/file_search.h"
#include "core/platform/environment.h"
#include "core/platform/files.h"
#include "core/platform/signals.h"
#include "daemon/mcp/methods.h"
#include "daemon/methods/methods.h"
#include "daemon/rpc/log.h"
#include "daemon/rpc/transport.h"

namespace emberline {
namespace {

/// Some clients start a server in the home folder or the root, which is nobody's project.
std::vector<std::filesystem::path> agents_workspace(const Invocation& invocation) {
  std::vector<std::filesystem::path> folders;
  for (const std::string& folder : invocation.workspace) {
    if (!std::filesystem::is_directory(folder))
      throw bad_field("workspace", folder + " is not a folder");
    folders.push_back(std::filesystem::absolute(folder));
  }
  const std::filesystem::path here = std::filesystem::current_path();
  if (folders.empty() && here.has_relative_path() &&
      !is_within(real_path(platform::home_folder()), here))
    folders.push_back(here);
  return folders;
}

[[noreturn]] void run_until_done(StreamTransport& transport) {
  // A shell reports a process that a signal ended as 128 plus the signal's number.
  platform::on_termination_request([&](int signal) { transport.server().end(128 + signal); });
  const int status = transport.run();
  PendingFile::abandon_all();
  // Threads may still be blocked on the client's streams, so no destructor may run.
  std::_Exit(status);
}

}  // namespace

void serve(const Invocation& invocation) {
  if (!log::set_level(invocation.log_level)) {
    throw bad_field("logLevel", "the level must be debug, info, warn, error or off");
  }
  const bool is_for_agents = invocation.command == Command::mcp;
  const platform::File output = platform::File::standard_output();
  StreamTransport transport(
      open_stdin(), [&](std::string_view bytes) { output.write(bytes); },
      is_for_agents ? Dialect::mcp : Dialect::lsp);
  if (is_for_agents) {
    mcp::ProfileLibrary library(transport.server(), {agents_workspace(invocation), invocation.paths,
                                                     invocation.limits, invocation.open});
    mcp::bind_methods(transport.server(), library);
    run_until_done(transport);
  }
  State state(transport.server(), invocation.limits, invocation.cache_size);
  bind_methods(state);
  run_until_done(transport);
}

}  // namespace emberline
