#pragma once
#include "daemon/cli/invocation.h"

namespace emberline {

/// Runs the daemon on standard input and output, and ends the process.
[[noreturn]] void serve(const Invocation& invocation);

}  // namespace emberline
