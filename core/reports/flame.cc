#include "core/reports/flame.h"

#include <algorithm>
#include <ranges>

#include "core/base/error.h"
#include "core/reports/flame_writer.h"
#include "core/reports/match_index.h"
#include "core/reports/selected.h"

namespace emberline {
namespace {

class GraphLayout {
 public:
  GraphLayout(CallTree& tree, const MatchIndex* matches, FlameWriter& out)
      : tree_(tree), matches_(matches), out_(out) {}

  /// Row by row, so that boxes come out in order.
  void run(const std::stop_token& stop) {
    add_box(BoxId::root);
    for (std::vector<BoxId> parents{BoxId::root}, drawn; !parents.empty(); parents.swap(drawn)) {
      drawn.clear();
      for (const BoxId parent : parents) {
        throw_if_stopped(stop);
        add_children(parent, drawn);
      }
    }
  }

 private:
  /// The first of `boxes` for which `before` is false.
  template <class Before>
  std::uint32_t partition(IdRange<BoxId> boxes, Before before) const {
    const auto all = std::views::iota(boxes.first, boxes.last);
    const auto found = std::ranges::partition_point(
        all, [&](std::uint32_t id) { return before(tree_[BoxId{id}]); });
    return boxes.first + static_cast<std::uint32_t>(found - all.begin());
  }

  void add_children(BoxId parent, std::vector<BoxId>& drawn) {
    const IdRange<BoxId> all = tree_.children(parent);
    const std::uint32_t narrow =
        partition(all, [&](const Box& box) { return box.total.width() >= out_.narrowest(); });
    const std::uint32_t first =
        partition(all, [&](const Box& box) { return box.end() <= out_.left(); });
    for (const BoxId child : IdRange<BoxId>{std::min(first, narrow), narrow}) {
      if (tree_[child].start >= out_.right()) return;
      drawn.push_back(child);
      add_box(child);
    }
    if (narrow < all.last && first < all.last) add_rest({narrow, all.last});
  }

  void add_box(BoxId id) {
    const Box& box = tree_[id];
    if (!out_.wants(box.depth)) return;
    out_.add_box({box.depth, box.start, box.total, box.uncovered}, box.row, box.any_flags,
                 matches_ != nullptr && matches_->matches(box.row));
  }

  void add_rest(IdRange<BoxId> siblings) {
    FlameWriter::Extent rest{tree_[siblings.front()].depth, tree_[siblings.front()].start};
    const bool is_narrow = tree_[siblings.back()].end() - rest.start < out_.narrowest();
    if (rest.start >= out_.right() || (is_narrow && rest.depth > 1) || !out_.wants(rest.depth))
      return;
    for (const BoxId id : siblings) rest.total += tree_[id].total;
    out_.add_rest(
        rest, siblings.size(),
        matches_ != nullptr && matches_->inside(tree_, siblings.front(), siblings.back()));
  }

  CallTree& tree_;
  const MatchIndex* matches_;
  FlameWriter& out_;
};

}  // namespace

Flame flame(const Analysis& analysis, const FlameOptions& options) {
  const auto matches =
      options.search.text.empty() ? nullptr : MatchIndex::of(analysis, options.search);
  const TreeLease tree(analysis, find_pivot(analysis, options.pivot));
  FlameWriter out(analysis, options, (*tree)[BoxId::root].total.width());
  GraphLayout(*tree, matches.get(), out).run(analysis.stop());
  return std::move(out).finish();
}

}  // namespace emberline
