#pragma once
#include <span>
#include <string>
#include <string_view>

#include "core/reports/code/calls.h"

// Makes a profile's strings fit for a hover or a lens.
namespace emberline {

/// How many callers or callees are listed, the heaviest first.
inline constexpr std::size_t kMostCallsListed = 5;

/// A function's name on one line. Its qualifiers are dropped until it is at most `longest` bytes,
/// or has none left.
std::string brief_name(const std::string& name, std::size_t longest);

/// Markdown that shows `raw` as it is. Only what could become markup or a link is escaped, because
/// some editors show the backslashes.
std::string markdown_text(std::string_view raw);

/// The shortest end of `path` that no other of the `paths` has, such as `old/cpu.pprof` beside
/// `new/cpu.pprof`. It is at least the file's name.
std::string_view distinct_name(std::string_view path, std::span<const std::string> paths);

/// What tells `end` from the others in `all` that have its name: as little of its path as does so,
/// such as `a/index.js`, or else its file's name and line. It is empty if the name is enough.
std::string place_among(const CallEnd& end, std::span<const CallEnd> all, const Symbols& symbols);

}  // namespace emberline
