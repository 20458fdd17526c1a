#include "daemon/cli/serve.h"

#include <cstdlib>

#include "core/base/error.h"
#include "core/io/pending_file.h"
#include "core/platform/files.h"
#include "core/platform/signals.h"
#include "daemon/methods/methods.h"
#include "daemon/rpc/log.h"
#include "daemon/rpc/transport.h"

namespace emberline {

void serve(const Invocation& invocation) {
  if (!log::set_level(invocation.log_level)) {
    throw bad_field("logLevel", "the level must be debug, info, warn, error or off");
  }
  const platform::File output = platform::File::standard_output();
  StreamTransport transport(open_stdin(), [&](std::string_view bytes) { output.write(bytes); });
  State state(transport.server(), invocation.limits, invocation.cache_size);
  bind_methods(state);
  // A shell reports a process that a signal ended as 128 plus the signal's number.
  platform::on_termination_request([&](int signal) { transport.server().end(128 + signal); });
  const int status = transport.run();
  PendingFile::abandon_all();
  // Threads may still be blocked on the client's streams, so no destructor may run.
  std::_Exit(status);
}

}  // namespace emberline
