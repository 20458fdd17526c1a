#pragma once
#include <cstdint>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/reports/flame.h"
#include "core/view/analysis.h"

namespace emberline {

/// What the flame graph and the flame chart share: the viewport, and filling in a `Flame`.
class FlameWriter {
 public:
  /// Bad options are an error.
  FlameWriter(const Analysis& analysis, const FlameOptions& options, std::int64_t root_width);

  /// What is in sight, with its margin.
  std::int64_t left() const { return left_; }
  std::int64_t right() const { return right_; }
  /// Half a pixel, rounded up.
  std::int64_t narrowest() const { return narrowest_; }

  /// Counts a row as having something to draw, and tells whether it was asked for.
  bool wants(std::uint32_t depth);
  bool is_below(std::uint32_t depth) const {
    return depth >= std::uint64_t{options_.first_row} + options_.row_count;
  }

  struct Extent {
    std::uint32_t depth = 0;
    std::int64_t start = 0;
    Weight total;
    Weight self;
  };
  /// `flags` are `FrameFlag`s.
  void add_box(const Extent& extent, RowId id, std::uint8_t flags, bool matches);
  /// One box for `count` things that are each too narrow.
  void add_rest(const Extent& extent, std::uint32_t count, bool hides_match);

  Flame finish() && { return std::move(flame_); }

 private:
  void add(const Extent& extent, std::int32_t frame, unsigned flags);

  const Analysis& analysis_;
  const FlameOptions& options_;
  Flame flame_;
  std::int64_t left_;
  std::int64_t right_;
  std::int64_t narrowest_;
  boost::unordered_flat_map<std::uint32_t, std::int32_t> frames_;
};

}  // namespace emberline
