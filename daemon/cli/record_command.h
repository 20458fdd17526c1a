#pragma once
#include "daemon/cli/invocation.h"

namespace emberline {

/// Records, and prints the hottest lines. Returns the profiled program's exit status, or 1 if that
/// is 0 and nothing was recorded.
int run_record(const Invocation& invocation);

}  // namespace emberline
