#pragma once
#include <cstddef>

#include "core/base/limits.h"

namespace emberline {

/// Runs the daemon on standard input and output, and ends the process.
[[noreturn]] void serve(const Limits& limits, std::size_t cache_budget);

}  // namespace emberline
