#include "core/reports/flame.h"

#include <algorithm>
#include <ranges>

#include "core/base/error.h"
#include "core/reports/flame_writer.h"
#include "core/reports/match_index.h"
#include "core/reports/rows.h"
#include "core/reports/selected.h"

namespace emberline {
namespace {

/// Expands the call tree as far as it is visible, and passes those boxes to a `FlameWriter`.
class GraphLayout {
 public:
  GraphLayout(CallTree& tree, const MatchIndex* matches, FlameWriter& out)
      : tree_(tree), matches_(matches), out_(out) {}

  void run(const std::stop_token& stop) {
    collect({{0, 1}});
    // The walk is depth first because expanding a child reads the same nodes as expanding its
    // parent did, and those are still in the processor's cache.
    for (open_.push_back(BoxId::root); !open_.empty();) {
      throw_if_stopped(stop);
      const BoxId id = open_.back();
      open_.pop_back();
      if (is_far_below(id)) {
        out_.wants(tree_[id].depth + tree_.rows_beyond(id));
      } else {
        find_children(id);
      }
    }
    std::ranges::stable_sort(items_, {}, &Item::depth);
    for (const Item& item : items_) {
      item.is_rest ? add_rest(item.boxes) : add_box(item.boxes.front());
    }
  }

 private:
  /// One box or, if `is_rest`, a range of narrow siblings that is drawn as one "N more" box.
  struct Item {
    IdRange<BoxId> boxes;
    bool is_rest = false;
    std::uint32_t depth = 0;
  };

  void collect(Item item) {
    item.depth = tree_[item.boxes.front()].depth;
    if (out_.wants(item.depth)) items_.push_back(item);
  }

  /// Whether to estimate the depth below this box instead of expanding it. Boxes below the
  /// requested levels are expanded only to count levels, and a tree of callers can have too many
  /// for that. Expanding a box takes a step for each of its members, and a few for itself.
  bool is_far_below(BoxId id) {
    constexpr std::size_t kMostSteps = 1'000'000;
    constexpr std::size_t kStepsOfABox = 10;
    const Box& box = tree_[id];
    return tree_.is_inverted() && out_.is_below(box.depth) &&
           (unseen_ += kStepsOfABox + box.members.size()) > kMostSteps;
  }

  /// Returns the id of the first of `boxes` for which `before` is false, by binary search.
  template <class Before>
  std::uint32_t partition(IdRange<BoxId> boxes, Before before) const {
    const auto all = std::views::iota(boxes.first, boxes.last);
    const auto found = std::ranges::partition_point(
        all, [&](std::uint32_t id) { return before(tree_[BoxId{id}]); });
    return boxes.first + static_cast<std::uint32_t>(found - all.begin());
  }

  /// Collects the visible children of `parent`, and queues the wide ones for expansion. Children
  /// are sorted widest first, so the narrow ones are a range at the end.
  void find_children(BoxId parent) {
    const IdRange<BoxId> all = tree_.children(parent, out_.narrowest());
    const std::uint32_t narrow =
        partition(all, [&](const Box& box) { return box.total.width() >= out_.narrowest(); });
    const std::uint32_t first =
        partition(all, [&](const Box& box) { return box.end() <= out_.left(); });
    const std::uint32_t last =
        partition(all, [&](const Box& box) { return box.start < out_.right(); });
    const std::uint32_t last_wide = std::min(narrow, last);
    for (std::uint32_t id = first; id < last_wide; ++id) collect({{id, id + 1}});
    for (std::uint32_t id = last_wide; id > first; --id) open_.push_back(BoxId{id - 1});

    if (narrow >= last || first == all.last) return;
    const std::int64_t width = tree_[all.back()].end() - tree_[BoxId{narrow}].start;
    if (width >= out_.narrowest() || parent == BoxId::root) collect({{narrow, all.last}, true});
  }

  void add_box(BoxId id) {
    const Box& box = tree_[id];
    out_.add_box({box.depth, box.start, box.total, box.uncovered,
                  repeat_widths(out_.analysis(), tree_.members(id))},
                 box.row, box.any_flags, matches_ != nullptr && matches_->matches(box.row));
  }

  void add_rest(IdRange<BoxId> siblings) {
    FlameWriter::Extent rest{tree_[siblings.front()].depth, tree_[siblings.front()].start};
    for (const BoxId id : siblings) rest.total += tree_[id].total;
    rest.by_repeat =
        repeat_widths(out_.analysis(), tree_.members(siblings.front(), siblings.back()));
    out_.add_rest(
        rest, siblings.size(),
        matches_ != nullptr && matches_->inside(tree_, siblings.front(), siblings.back()));
  }

  CallTree& tree_;
  const MatchIndex* matches_;
  FlameWriter& out_;
  std::vector<BoxId> open_;
  std::vector<Item> items_;
  std::size_t unseen_ = 0;
};

}  // namespace

Span clipped(const Span& range, std::int64_t end) {
  if (range.width < 0) throw bad_field("range.width", "the range cannot have a negative width");
  const std::int64_t start = std::clamp<std::int64_t>(range.start, 0, end);
  const std::int64_t from_start = range.width + std::min<std::int64_t>(range.start, 0);
  return {start, std::clamp<std::int64_t>(from_start, 0, end - start)};
}

std::int64_t overlap(const Span& a, const Span& b) {
  const std::int64_t end = std::min(a.start + a.width, b.start + b.width);
  return std::max<std::int64_t>(end - std::max(a.start, b.start), 0);
}

Flame flame(const Analysis& analysis, const FlameOptions& options) {
  const auto matches =
      options.search.text.empty() ? nullptr : MatchIndex::of(analysis, options.search);
  const TreeLease tree(analysis, find_pivot(analysis, options.pivot));
  FlameWriter out(analysis, options, (*tree)[BoxId::root].total.width());
  GraphLayout(*tree, matches.get(), out).run(analysis.stop());
  return std::move(out).finish();
}

}  // namespace emberline
