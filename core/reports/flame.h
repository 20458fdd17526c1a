#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/summary.h"
#include "core/reports/top.h"

namespace emberline {

/// A stretch of the root box, in the metric's unit.
struct Span {
  std::int64_t start = 0;
  std::int64_t width = 0;
};

struct FlameOptions {
  /// Pixels across `range`.
  double width = 1000;
  /// What is in sight; by default, everything.
  std::optional<Span> range;
  /// How much to add on each side of `range`, as a share of its width.
  double margin = 0.25;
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

/// Parallel arrays, ordered by depth and then start. A box's self cost lies at its left, and its
/// children follow, widest first.
struct Boxes {
  std::vector<std::uint32_t> depth;
  std::vector<std::int64_t> start;
  /// In a comparison, before + after.
  std::vector<std::int64_t> width;
  /// The part of `width` that no child covers.
  std::vector<std::int64_t> self;
  /// An index into `Flame::frames`; -N for a box that stands for N siblings too narrow to draw.
  std::vector<std::int32_t> frame;
  std::vector<std::uint8_t> flags;
  /// In a comparison, the baseline's part of `width` and of `self`.
  std::optional<std::vector<std::int64_t>> before;
  std::optional<std::vector<std::int64_t>> self_before;
};

struct FlameFrame : Place {
  /// Where the function starts; 0 if unknown.
  std::int32_t start_line = 0;
  /// What to colour it by; empty if unknown.
  std::string package;
  /// Ever shorter forms of `name`, for boxes that it does not fit.
  std::vector<std::string> short_names;
};

struct Flame : Summary {
  /// The width of the root box, which is in `boxes` only if row 0 was asked for.
  std::int64_t root_width = 0;
  /// How many rows have something to draw in `range`, asked for or not. Far below those that were,
  /// an inverted graph also counts rows that are too narrow to draw.
  std::uint32_t depth = 0;
  Boxes boxes;
  std::vector<FlameFrame> frames;
};

/// Lays out the boxes in sight that are at least half a pixel wide, so that the result's size
/// depends on the screen and not on the profile.
Flame flame(const Analysis& analysis, const FlameOptions& options);

}  // namespace emberline
