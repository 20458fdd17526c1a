#pragma once
#include <filesystem>
#include <stop_token>

#include "core/base/limits.h"
#include "core/base/warnings.h"
#include "core/io/byte_stream.h"
#include "core/model/profile.h"
#include "core/readers/reader.h"

namespace emberline {

/// Reads one profile in any supported format. Removes gzip, zip and text encodings from `stream`,
/// recognises the format by content, and runs that format's reader. `path` and the last two
/// arguments serve only to find files that the input refers to, such as source maps, and may be
/// empty.
///
/// Damage that leaves some samples usable goes to `warnings`. Throws `Error` if the format is
/// unknown, if nothing can be used, if a limit is passed, or on `stop`.
Profile read_profile(StreamPtr stream, const std::filesystem::path& path, Warnings& warnings,
                     const Limits& limits = {}, const std::stop_token& stop = {},
                     FileFinder find_files = nullptr, BinarySearch binary_search = {});

}  // namespace emberline
