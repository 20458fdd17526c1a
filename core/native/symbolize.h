#pragma once
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/warnings.h"
#include "core/model/profile.h"
#include "core/native/options.h"

namespace emberline::native {

/// Gives names, lines and inlined frames to the locations that lack them, from their binaries.
/// Whatever is missing or fails becomes a warning; only `stop` is an error. Returns the recorded
/// paths of the binaries that are needed and were not found.
std::vector<std::string> symbolize(Profile& profile, const BinarySearch& search, Warnings& warnings,
                                   const std::stop_token& stop);

}  // namespace emberline::native
