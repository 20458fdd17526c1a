#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/history/current_code.h"
#include "core/reports/row.h"
#include "core/reports/summary.h"

namespace emberline {

class Analysis;

struct ListedLine : Costs {
  /// In the file's current text. If the file was not found, it is the recorded line.
  std::int32_t line = 0;
  /// Absent if the file was not found or has no such line.
  std::optional<std::string> text;
  /// See `CurrentLineCost`.
  bool stale = false;
  bool uncertain = false;
  bool added = false;

  /// What a listing shows beside the line: `≈`, `+` if it was added, or `*` if edited.
  std::string_view mark() const { return uncertain ? "≈" : added ? "+" : stale ? "*" : ""; }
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
  /// The lines with a cost that are gone, with their recorded text. Each has the number of the line
  /// above which it stood.
  std::vector<ListedLine> removed;
  /// Sentences about the version that the costs come from, if that is not the text as it is.
  std::vector<std::string> notes;

  /// Both kinds of line in the order of the text. The second part is true for a removed line.
  std::vector<std::pair<const ListedLine*, bool>> all_lines() const;
};

struct Listing : Summary {
  /// Sorted by name and then by file.
  std::vector<ListedFunction> functions;
};

/// Says whether a local file's text may be part of a listing.
using MayList = std::function<bool(const std::filesystem::path&)>;

/// Returns annotated source, like pprof's `list`, for the functions whose name matches `pattern`.
/// Throws if no function with a cost matches, or if the listing is too long.
Listing listing(const Analysis& analysis, const std::string& pattern, CurrentCode& code,
                const MayList& may_list = {});

}  // namespace emberline
