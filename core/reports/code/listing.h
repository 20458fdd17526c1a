#pragma once
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/model/string_pool.h"
#include "core/reports/row.h"
#include "core/reports/summary.h"

namespace emberline {

struct ListedLine : Costs {
  std::int32_t line = 0;
  /// Absent if the file was not found or has no such line.
  std::optional<std::string> text;
};

/// One function's lines in one file. A sample counts once towards the function's total, so under
/// recursion the total can be less than the sum of the lines' totals.
struct ListedFunction : Costs {
  std::string name;
  /// The recorded path.
  std::string file;
  std::optional<std::string> local_file;
  /// If the source file was found, every line from the function's start to five lines after its
  /// last cost. Otherwise, only the lines that have a cost.
  std::vector<ListedLine> lines;
};

struct Listing : Summary {
  /// Sorted by name and then by file.
  std::vector<ListedFunction> functions;
};

/// A local file's path and its lines, without their line ends.
struct SourceText {
  std::string path;
  std::vector<std::string> lines;
};

/// Reads the source file that a recorded path names, or returns nothing if it is unavailable.
using ReadSource = std::function<std::optional<SourceText>(StringId recorded)>;

/// Returns annotated source, like pprof's `list`, for the functions whose name matches `pattern`.
/// Calls `read` at most once for each recorded path. Throws if no function with a cost matches, or
/// if the listing is too long.
Listing listing(const Analysis& analysis, const std::string& pattern, const ReadSource& read);

}  // namespace emberline
