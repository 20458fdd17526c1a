#pragma once
#include <string_view>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "tests/fuzz/targets.h"

namespace emberline::fuzz {

/// Small enough that libFuzzer's own limit is passed only by memory that nobody counts.
inline const Limits kSmallLimits{.memory = 32 << 20, .inflated_size = 4 << 20};

/// Runs `attempt`, which may be refused.
template <class Attempt>
void tolerate(Attempt attempt) {
  try {
    attempt();
  } catch (const Error& error) {
    expect(*error.what() != '\0');
  }
}

/// Opens a profile that is known to be readable as a user would, and takes it through views,
/// reports and exports.
void use_profile(std::string_view bytes, Effort effort);

}  // namespace emberline::fuzz
