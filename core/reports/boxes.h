#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "core/reports/flame.h"
#include "core/reports/selection.h"

namespace emberline {

/// One call path: a box of the flame graph, or a row of the call tree.
struct BoxRow : Row, Span {
  std::uint32_t depth = 0;
  bool has_children = false;
};

struct BoxDetails : BoxRow {
  /// From below the root down to this box, so that it can be found again under another view.
  /// It stops short of `Selection::path` when the rest of that is gone.
  std::vector<BoxRow> path;
  /// The same function over all its call paths; absent for the root of all stacks.
  std::optional<Costs> everywhere;
  /// The samples through this box: by the `samples` metric if there is one, else as recorded.
  std::int64_t samples = 0;
};

BoxDetails box_details(const Analysis& analysis, const Selection& selection);

struct ChildrenOptions {
  std::uint32_t offset = 0;
  std::uint32_t limit = 1000;
};

struct Children {
  std::uint32_t row_count = 0;
  /// Widest first.
  std::vector<BoxRow> rows;
};

Children children(const Analysis& analysis, const Selection& selection,
                  const ChildrenOptions& options);

struct HotPath {
  std::vector<BoxRow> rows;
};

/// The boxes below the selection, following the widest child while it outweighs its parent's self.
HotPath hot_path(const Analysis& analysis, const Selection& selection);

struct MatchOptions {
  Search search;
  std::optional<FrameKey> pivot;
  std::uint32_t limit = 500;
};

struct Matches {
  /// The weight of the samples that hold a match, each counted once, drawn or not.
  std::int64_t matched = 0;
  std::int64_t root_width = 0;
  /// How many distinct rows match.
  std::uint32_t row_count = 0;
  /// The widest matching boxes that have no match above them, widest first.
  std::vector<BoxRow> boxes;
  /// Whether `limit` left some out.
  bool more = false;
};

Matches find_matches(const Analysis& analysis, const MatchOptions& options);

}  // namespace emberline
