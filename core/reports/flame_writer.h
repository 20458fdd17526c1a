#pragma once
#include <cstdint>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/reports/flame.h"
#include "core/view/analysis.h"

namespace emberline {

/// Builds a `Flame` box by box, and knows which part of it is in sight. The flame graph and the
/// flame chart both use it. Boxes must be added in order of depth and then start.
class FlameWriter {
 public:
  /// Throws if an option is out of range. `analysis` and `options` must outlive the writer.
  FlameWriter(const Analysis& analysis, const FlameOptions& options, std::int64_t root_width);

  /// The edges of the range to lay out, including the margin.
  std::int64_t left() const { return left_; }
  std::int64_t right() const { return right_; }
  /// The width of half a pixel, rounded up to at least 1. Narrower boxes are not drawn singly.
  std::int64_t narrowest() const { return narrowest_; }

  /// Records that the level `depth` has something to draw, and returns whether it was requested.
  bool wants(std::uint32_t depth);
  /// Whether `depth` lies past the last requested level.
  bool is_below(std::uint32_t depth) const {
    return depth >= std::uint64_t{options_.first_row} + options_.row_count;
  }

  struct Extent {
    std::uint32_t depth = 0;
    std::int64_t start = 0;
    Weight total;
    Weight self;
    /// The part of `total` that comes from each of the profile's `Repeat`s.
    std::vector<std::int64_t> by_repeat;
  };
  /// Adds a box for the row `id`. `flags` are `FrameFlag`s.
  void add_box(const Extent& extent, RowId id, std::uint8_t flags, bool matches);
  /// Adds one "N more" box for `count` siblings or samples that are too narrow to draw.
  void add_rest(const Extent& extent, std::uint32_t count, bool hides_match);

  const Analysis& analysis() const { return analysis_; }
  Flame finish() && { return std::move(flame_); }

 private:
  void add(const Extent& extent, std::int32_t frame, unsigned flags);

  const Analysis& analysis_;
  const FlameOptions& options_;
  Flame flame_;
  std::int64_t left_;
  std::int64_t right_;
  std::int64_t narrowest_;
  /// Maps a `RowId` to its index in `flame_.frames`.
  boost::unordered_flat_map<std::uint32_t, std::int32_t> frames_;
};

}  // namespace emberline
