#pragma once
#include <filesystem>
#include <stop_token>

#include "core/base/limits.h"
#include "core/base/warnings.h"
#include "core/model/profile.h"
#include "core/tools/options.h"

namespace emberline {

/// Whether `path` is a regular file that starts like a little-endian perf.data.
bool is_perf_data(const std::filesystem::path& path);

/// Reads a perf.data file by running `perf script`, which unwinds the stacks and names the symbols.
/// Throws if perf is not available or gives no samples.
///
/// perf is slow to find lines and inlined frames, so those are left to `native::symbolize`. For
/// that, each address is an offset in its binary, and a caller's address lies within its call
/// instruction.
Profile read_perf_data(const std::filesystem::path& path, const ToolOptions& options,
                       const Limits& limits, Warnings& warnings, const std::stop_token& stop);

}  // namespace emberline
