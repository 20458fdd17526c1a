#pragma once
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "core/base/warnings.h"

namespace emberline {

/// Recognises a "near miss": a file that people often mistake for a profile, such as an executable
/// or an SVG flame graph. Returns an error message that says what the file is and what to do, or an
/// empty string if `head` starts no such file.
std::string_view near_miss(std::string_view head);

/// Like `near_miss`, for a top-level key of a JSON document. Such a key may come long after the
/// head.
std::string_view near_miss_key(std::string_view key);

/// Like `near_miss`, for a recording that is a folder.
std::string_view near_miss_folder(const std::filesystem::path& path);

/// Throws if a reader skipped more lines than it used. A few lines of any text can fit a loose
/// format by chance, and a profile made of those would mislead.
void refuse_if_mostly_skipped(std::string_view format, std::uint64_t used, std::uint64_t skipped,
                              const Warnings& warnings);

}  // namespace emberline
