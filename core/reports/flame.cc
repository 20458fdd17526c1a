#include "core/reports/flame.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/error.h"
#include "core/reports/match_index.h"
#include "core/reports/rows.h"
#include "core/reports/selected.h"
#include "core/symbols/names.h"

namespace emberline {
namespace {

constexpr double kNarrowestPixels = 0.5;
constexpr double kWidestScreen = 100'000;
constexpr std::size_t kMostBoxes = 1'000'000;

void check(const FlameOptions& options) {
  if (!(options.width >= 1 && options.width <= kWidestScreen)) {
    throw bad_field("width", "it must be from 1 to 100,000 pixels");
  }
  if (!(options.margin >= 0 && options.margin <= 2)) {
    throw bad_field("margin", "it must be from 0 to 2");
  }
  if (options.range && options.range->width < 0) {
    throw bad_field("range.width", "it cannot be negative");
  }
}

/// The first of `boxes` for which `before` is false.
template <class Before>
std::uint32_t partition(const CallTree& tree, IdRange<BoxId> boxes, Before before) {
  const auto all = std::views::iota(boxes.first, boxes.last);
  const auto found =
      std::ranges::partition_point(all, [&](std::uint32_t id) { return before(tree[BoxId{id}]); });
  return boxes.first + static_cast<std::uint32_t>(found - all.begin());
}

class Layout {
 public:
  Layout(const Analysis& analysis, const FlameOptions& options, CallTree& tree,
         const MatchIndex* matches)
      : analysis_(analysis),
        options_(options),
        tree_(tree),
        matches_(matches),
        flame_{summarize(analysis)} {
    flame_.root_width = tree[BoxId::root].total.width();
    const Span range = options.range.value_or(Span{0, flame_.root_width});
    const auto width = static_cast<long double>(range.width);
    narrowest_ = static_cast<double>(range.width) / options.width * kNarrowestPixels;
    left_ = static_cast<long double>(range.start) - width * options.margin;
    right_ = static_cast<long double>(range.start) + width * (1 + options.margin);
    if (flame_.comparison) {
      flame_.boxes.before.emplace();
      flame_.boxes.self_before.emplace();
    }
  }

  Flame run() && {
    // Row by row, so that boxes come out in order.
    std::vector<BoxId> row{BoxId::root};
    std::vector<BoxId> below;
    add_box(BoxId::root);
    for (; !row.empty(); row.swap(below)) {
      below.clear();
      for (const BoxId parent : row) {
        throw_if_stopped(analysis_.stop());
        add_children(parent, below);
      }
    }
    return std::move(flame_);
  }

 private:
  void add_children(BoxId parent, std::vector<BoxId>& drawn) {
    const IdRange<BoxId> all = tree_.children(parent);
    const std::uint32_t narrow = partition(tree_, all, [&](const Box& box) {
      return static_cast<double>(box.total.width()) >= narrowest_;
    });
    const std::uint32_t first = partition(
        tree_, all, [&](const Box& box) { return static_cast<long double>(box.end()) <= left_; });
    for (const BoxId child : IdRange<BoxId>{std::min(first, narrow), narrow}) {
      if (static_cast<long double>(tree_[child].start) >= right_) return;
      drawn.push_back(child);
      add_box(child);
    }
    if (narrow < all.last && first < all.last) add_rest({narrow, all.last});
  }

  /// Counts the row, and tells whether it was asked for.
  bool wants(std::uint32_t depth) {
    flame_.depth = std::max(flame_.depth, depth + 1);
    return depth >= options_.first_row && depth - options_.first_row < options_.row_count;
  }

  void add_box(BoxId id) {
    const Box& box = tree_[id];
    if (!wants(box.depth)) return;
    unsigned flags = 0;
    if ((box.any_flags & kInlinedFrame) != 0) flags |= kBoxInlined;
    if ((box.any_flags & kGcFrame) != 0) flags |= kBoxGc;
    if ((box.any_flags & kDispatchFrame) != 0) flags |= kBoxDispatch;
    if (matches_ != nullptr && matches_->matches(box.row)) flags |= kBoxMatches;
    add(box, frame_index(box.row), flags);
  }

  /// One "N more" box for siblings that are each too narrow.
  void add_rest(IdRange<BoxId> siblings) {
    Box rest{.depth = tree_[siblings.front()].depth, .start = tree_[siblings.front()].start};
    const auto width = static_cast<double>(tree_[siblings.back()].end() - rest.start);
    if (static_cast<long double>(rest.start) >= right_ || (width < narrowest_ && rest.depth > 1) ||
        !wants(rest.depth)) {
      return;
    }
    for (const BoxId id : siblings) rest.total += tree_[id].total;
    const bool hides_match =
        matches_ != nullptr && matches_->inside(tree_, siblings.front(), siblings.back());
    add(rest, -static_cast<std::int32_t>(siblings.size()), hides_match ? kBoxHidesMatch : 0);
  }

  void add(const Box& box, std::int32_t frame, unsigned flags) {
    Boxes& boxes = flame_.boxes;
    if (boxes.depth.size() == kMostBoxes) {
      throw Error(ErrorKind::over_limit,
                  "the layout has more than a million boxes; ask for fewer rows or pixels");
    }
    boxes.depth.push_back(box.depth);
    boxes.start.push_back(box.start);
    boxes.width.push_back(box.total.width());
    boxes.self.push_back(box.uncovered.width());
    boxes.frame.push_back(frame);
    boxes.flags.push_back(static_cast<std::uint8_t>(flags));
    if (boxes.before) boxes.before->push_back(box.total.before);
    if (boxes.self_before) boxes.self_before->push_back(box.uncovered.before);
  }

  std::int32_t frame_index(RowId id) {
    const auto [entry, is_new] =
        frames_.try_emplace(row(id), static_cast<std::int32_t>(flame_.frames.size()));
    if (is_new) flame_.frames.push_back(describe(id));
    return entry->second;
  }

  FlameFrame describe(RowId id) const {
    const Rows& rows = analysis_.rows();
    FlameFrame frame{place_of(rows, id)};
    if (id == RowId::root) return frame;
    const Symbols& symbols = rows.symbols();
    const FrameId example = rows.example(id);
    const std::string_view name = symbols.strings[rows.identity(id).name];
    const std::string_view binary =
        symbols.strings[symbols.mappings[symbols.location_of(example).mapping].file];
    frame.package = package_of(name, frame.file, binary);
    if (!name.empty()) {
      if (!frame.file.empty()) frame.start_line = symbols.function_of(example).start_line;
      frame.short_names = short_names(name);
      return frame;
    }
    for (std::size_t at = 0;
         (at = frame.name.find_first_of("/\\", at + 1)) < frame.name.size() - 1;) {
      frame.short_names.push_back(frame.name.substr(at + 1));
    }
    return frame;
  }

  const Analysis& analysis_;
  const FlameOptions& options_;
  CallTree& tree_;
  const MatchIndex* matches_;
  Flame flame_;
  double narrowest_;
  long double left_;
  long double right_;
  boost::unordered_flat_map<std::uint32_t, std::int32_t> frames_;
};

}  // namespace

Flame flame(const Analysis& analysis, const FlameOptions& options) {
  check(options);
  const auto matches =
      options.search.text.empty() ? nullptr : MatchIndex::of(analysis, options.search);
  const TreeLease tree(analysis, find_pivot(analysis, options.pivot));
  return Layout(analysis, options, *tree, matches.get()).run();
}

}  // namespace emberline
