#pragma once
#include "daemon/cli/invocation.h"

namespace emberline {

/// Runs the daemon, or for `Command::mcp` the agents' server, on standard input and output. It ends
/// the process when the client is done.
[[noreturn]] void serve(const Invocation& invocation);

}  // namespace emberline
