#pragma once
#include <filesystem>
#include <functional>
#include <vector>

#include "core/writers/output.h"

namespace emberline {

/// Whether a name for an output means standard output, as an empty one and `-` do.
bool is_standard_output(const std::filesystem::path& output);

/// Throws if `output` is the same file as one of `inputs`, under whatever name or link. An input
/// named `-` is standard input.
void refuse_to_overwrite(const std::filesystem::path& output,
                         const std::vector<std::filesystem::path>& inputs);

/// Calls `write` with a sink for `output`, unless that would overwrite one of `inputs`. A regular
/// file appears whole or not at all. Standard output, a pipe or a device is written to directly.
void write_output(const std::filesystem::path& output,
                  const std::vector<std::filesystem::path>& inputs,
                  const std::function<void(const Sink&)>& write);

}  // namespace emberline
