#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/summary.h"

namespace emberline {

/// Costs sort by magnitude, largest first; text sorts from A to Z.
enum class SortBy { self, total, name, file, self_before, self_after, total_before, total_after };

/// Text to look for in names and files.
struct Search {
  std::string text;
  bool regex = false;
  bool match_case = false;
  /// Leaves out all matches but the row with this key.
  std::optional<FrameKey> key;
};

/// `offset` and `limit` choose a page of the rows that remain after the search and the sort.
struct TopOptions {
  std::uint32_t offset = 0;
  std::uint32_t limit = 10'000;
  SortBy sort = SortBy::self;
  bool reverse = false;
  Search search;
};

struct Top : Summary {
  /// The number of rows that match the search, on all pages together.
  std::uint32_t row_count = 0;
  std::vector<Row> rows;
};

/// Returns one page of the table of functions (or files, lines or addresses), of at most
/// `kLongestPage` rows. Unlike pprof's `top`, it does not drop light rows.
Top top(const Analysis& analysis, const TopOptions& options);

}  // namespace emberline
