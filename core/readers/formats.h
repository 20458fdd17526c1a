#pragma once
#include <filesystem>
#include <stop_token>

#include "core/base/limits.h"
#include "core/base/warnings.h"
#include "core/io/byte_stream.h"
#include "core/model/profile.h"

namespace emberline {

/// Unwraps `source`, recognises its format by content, and reads it. `path` may be empty.
Profile read_profile(StreamPtr source, const std::filesystem::path& path, Warnings& warnings,
                     const Limits& limits = {}, const std::stop_token& stop = {});

}  // namespace emberline
