#pragma once
#include <filesystem>
#include <stop_token>

#include "core/base/limits.h"
#include "core/base/warnings.h"
#include "core/model/profile.h"
#include "core/tools/options.h"

namespace emberline {

bool is_perf_data(const std::filesystem::path& path);

/// Has `perf script` unwind the stacks and name the symbols, which is quick. Lines and inlined
/// frames, which perf is slow to give, are left to `symbolize`: addresses are offsets in their
/// files, and a caller's lies within its call.
Profile read_perf_data(const std::filesystem::path& path, const ToolOptions& options,
                       const Limits& limits, Warnings& warnings, const std::stop_token& stop);

}  // namespace emberline
