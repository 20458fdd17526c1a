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
  /// Absent if the file was not found, or is shorter.
  std::optional<std::string> text;
};

/// One function's lines in one file. Its total counts a sample once, so under recursion it is less
/// than the sum of its lines.
struct ListedFunction : Costs {
  std::string name;
  /// As recorded.
  std::string file;
  std::optional<std::string> local_file;
  /// With the source: from where the function starts to five lines after its last cost. Without:
  /// only the lines that have a cost.
  std::vector<ListedLine> lines;
};

struct Listing : Summary {
  /// By name, then file.
  std::vector<ListedFunction> functions;
};

struct SourceText {
  std::string path;
  std::vector<std::string> lines;
};

/// The source that a recorded path names, if it can be had. Called once a file.
using ReadSource = std::function<std::optional<SourceText>(StringId recorded)>;

/// pprof's `list`, for the functions whose name matches `pattern`. If none does, that is an error.
Listing listing(const Analysis& analysis, const std::string& pattern, const ReadSource& read);

}  // namespace emberline
