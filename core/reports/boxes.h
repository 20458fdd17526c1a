#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "core/reports/flame.h"
#include "core/reports/selection.h"

// Queries about single boxes of the flame graph, and the call tree as a table. Those that take a
// `Selection` throw if its pivot or position does not exist (see `Selected`).
namespace emberline {

/// One call path, which is drawn as a box of the flame graph or as a row of the call tree table.
/// Its costs are those of this path alone.
struct BoxRow : Row, Span {
  std::uint32_t depth = 0;
  bool has_children = false;
};

struct BoxDetails : BoxRow {
  /// The boxes from the root's child down to this one, so that a client can find it again in
  /// another view. This is shorter than `Selection::path` if the rest of that path does not exist.
  std::vector<BoxRow> path;
  /// The costs of the same function over all its call paths. Absent for the root of all stacks.
  std::optional<Costs> everywhere;
  /// How many samples pass through this box: the sum of the `samples` metric if the profile has it,
  /// and otherwise the number of recorded samples.
  std::int64_t samples = 0;
};

/// Describes the selected box. Counting its samples takes a pass over all samples.
BoxDetails box_details(const Analysis& analysis, const Selection& selection);

struct ChildrenOptions {
  std::uint32_t offset = 0;
  std::uint32_t limit = 1000;
};

struct Children {
  /// The number of children on all pages together.
  std::uint32_t row_count = 0;
  /// The requested page, widest first.
  std::vector<BoxRow> rows;
};

/// Returns one page of the selected box's children, of at most `kLongestPage` rows.
Children children(const Analysis& analysis, const Selection& selection,
                  const ChildrenOptions& options);

struct HotPath {
  std::vector<BoxRow> rows;
};

/// Returns the chain of boxes below the selection that follows the widest child at each level. It
/// stops at a box whose widest child is narrower than the part that no child covers.
HotPath hot_path(const Analysis& analysis, const Selection& selection);

struct MatchOptions {
  Search search;
  std::optional<FrameKey> pivot;
  std::uint32_t limit = 500;
  /// The part of the root box for which `Matches::matched_in_range` is wanted, such as a zoom.
  std::optional<Span> range;
};

struct Matches {
  /// The total width of the samples whose stack contains a match. Each counts once, even if its
  /// boxes are too narrow to draw.
  std::int64_t matched = 0;
  std::int64_t root_width = 0;
  /// How many distinct rows match.
  std::uint32_t row_count = 0;
  /// The widest matching boxes that have no matching ancestor, widest first.
  std::vector<BoxRow> boxes;
  /// Whether `limit` left some boxes out.
  bool more = false;
  /// The part of `matched` that lies in `MatchOptions::range`, if that is given.
  std::optional<std::int64_t> matched_in_range;
};

/// Searches the whole flame graph, including the parts that are out of sight. An empty search text
/// matches nothing.
Matches find_matches(const Analysis& analysis, const MatchOptions& options);

}  // namespace emberline
