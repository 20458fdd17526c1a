#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/summary.h"
#include "core/reports/top.h"

namespace emberline {

/// A horizontal stretch of the root box: in the metric's unit in a flame graph, and in nanoseconds
/// in a flame chart or timeline.
struct Span {
  std::int64_t start = 0;
  std::int64_t width = 0;
};

/// Returns the part of `range` that lies between 0 and `end`. Throws if its width is negative.
Span clipped(const Span& range, std::int64_t end);
/// Returns the width that two spans have in common.
std::int64_t overlap(const Span& a, const Span& b);

struct FlameOptions {
  /// The number of pixels that `range` is drawn across.
  double width = 1000;
  /// The part of the root box that is in sight. The default is all of it.
  std::optional<Span> range;
  /// How much to lay out beyond each side of `range`, as a fraction of its width.
  double margin = 0.25;
  /// The levels to return. The root is level 0.
  std::uint32_t first_row = 0;
  std::uint32_t row_count = 128;
  /// See `Selection::pivot`.
  std::optional<FrameKey> pivot;
  Search search;
};

/// Bits of `Boxes::flags`.
enum BoxFlag : std::uint8_t {
  kBoxInlined = 1,
  kBoxMatches = 2,     ///< Its own name or file fits the search.
  kBoxHidesMatch = 4,  ///< An "N more" box with a match somewhere inside it.
  kBoxGc = 8,
  kBoxDispatch = 16,
};

/// The boxes of a layout as parallel arrays, sorted by depth and then by start. A box's self cost
/// lies at its left, and its children follow, widest first.
struct Boxes {
  std::vector<std::uint32_t> depth;
  std::vector<std::int64_t> start;
  /// In a comparison, the width is the sum of the costs before and after.
  std::vector<std::int64_t> width;
  /// The part of `width` that no child covers.
  std::vector<std::int64_t> self;
  /// An index into `Flame::frames`, or -N for an "N more" box, which stands for N siblings that are
  /// too narrow to draw.
  std::vector<std::int32_t> frame;
  std::vector<std::uint8_t> flags;
  /// In a comparison, the baseline's part of `width` and of `self`.
  std::optional<std::vector<std::int64_t>> before;
  std::optional<std::vector<std::int64_t>> self_before;
  /// In a flame chart, where `width` is a duration, the cost of the box's samples in the metric's
  /// unit. It is 0 for an "N more" box.
  std::optional<std::vector<std::int64_t>> cost;
  /// If the view has verdicts, the parts of the `Judgement` of each box's total.
  std::optional<std::vector<Verdict>> verdict;
  std::optional<std::vector<std::int64_t>> low;
  std::optional<std::vector<std::int64_t>> high;
};

/// The function (or other row) that boxes stand for. It is sent once, however many boxes it has.
struct FlameFrame : Place {
  /// The line where the function starts, or 0 if unknown.
  std::int32_t start_line = 0;
  /// The package, which decides the box's colour. It is empty if unknown.
  std::string package;
  /// Ever shorter forms of `name`, for boxes that it does not fit.
  std::vector<std::string> short_names;
};

struct Flame : Summary {
  /// The width of the root box, which is in `boxes` only if level 0 was requested.
  std::int64_t root_width = 0;
  /// The number of levels that have something to draw in `range`, requested or not. In an inverted
  /// graph this can be too high: far below the requested levels, narrow boxes count too.
  std::uint32_t depth = 0;
  Boxes boxes;
  std::vector<FlameFrame> frames;
};

/// Lays out the boxes in sight that are at least half a pixel wide, so the result's size depends on
/// the screen and not on the profile. Throws if an option is out of range, if the pivot does not
/// exist, or if the layout would have more than a million boxes.
Flame flame(const Analysis& analysis, const FlameOptions& options);

}  // namespace emberline
