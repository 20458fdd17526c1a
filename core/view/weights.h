#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/model/metrics.h"
#include "core/view/frame_tree.h"

namespace emberline {

/// A cost with both sides of a comparison, neither of which is ever negative. An ordinary profile
/// has only `after`, except that a negative sample counts as `before`.
struct Weight {
  std::int64_t after = 0;
  std::int64_t before = 0;
  /// The sum of the first metric, which a mean divides by. It is 0 unless the view asks for means.
  std::int64_t count = 0;

  /// The signed cost that pprof reports.
  std::int64_t value() const { return after - before; }
  /// The width of a box with this weight. Unlike `value`, the two sides do not cancel in it.
  std::int64_t width() const { return after + before; }
  bool is_zero() const { return (after | before | count) == 0; }
  Weight& operator+=(const Weight& other) {
    after += other.after;
    before += other.before;
    count += other.count;
    return *this;
  }
  Weight& operator-=(const Weight& other) {
    return *this += {-other.after, -other.before, -other.count};
  }
};

class MetricValues;

/// The slots from `first` up to, but not including, `last`. `FrameTree` explains slots.
struct SlotRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

/// The self and total cost of every node of a `FrameTree`, each found in constant time.
///
/// It stores prefix sums over the tree's slots: `sums[i]` is the cost of all slots before `i`. A
/// subtree's slots are a range, so its total is one subtraction. In the example of `FrameTree`, let
/// `main;a` cost 2, `main;a;b` 5 and `main;c` 3:
///
///     slot  0 (a)  1 (b)  2 (c)  (3)
///     cost  2      5      3
///     sums  0      2      7      10
///
/// The subtree of `a` has slots 0 and 1, so its total is `sums[2] - sums[0]` = 7. Its self cost is
/// its own slot, `sums[1] - sums[0]` = 2.
class Weights {
 public:
  /// Sums the samples that `kept` marks. `counts` is null unless the view asks for means.
  Weights(std::shared_ptr<const FrameTree> tree, const SampleMarks& kept,
          const MetricValues& values, const MetricValues* counts, std::span<const Repeat> repeats);

  // These three are called for each of millions of nodes, and g++ would not inline them.
  [[gnu::always_inline]] Weight of_slots(std::uint32_t first, std::uint32_t last) const {
    const auto between = [&](const std::vector<std::int64_t>& sums) {
      return sums.empty() ? 0 : sums[last] - sums[first];
    };
    return {after_[last] - after_[first], between(before_), between(count_)};
  }
  [[gnu::always_inline]] Weight self(NodeId node) const {
    return of_slots(tree_->first_slot[node], tree_->first_slot[next(node)]);
  }
  [[gnu::always_inline]] Weight total(NodeId node) const {
    return of_slots(tree_->first_slot[node], tree_->first_slot[tree_->end[node]]);
  }

  /// Returns the weights of only those samples whose slots lie in `ranges`, which must not overlap.
  Weights within(std::span<const SlotRange> ranges) const;

  /// The part of these weights that comes from each of the profile's `Repeat`s. Only the width of
  /// their costs has a meaning.
  std::span<const Weights> repeats() const { return repeats_; }

  const FrameTree& tree() const { return *tree_; }
  const std::shared_ptr<const FrameTree>& shared_tree() const { return tree_; }
  /// Whether the view is a comparison, or the metric has a negative sample, kept or not.
  bool has_before() const { return !before_.empty(); }
  std::size_t bytes() const;

 private:
  Weights() = default;

  std::shared_ptr<const FrameTree> tree_;
  /// The prefix sums of each member of `Weight`. `before_` and `count_` are empty when not needed.
  std::vector<std::int64_t> after_;
  std::vector<std::int64_t> before_;
  std::vector<std::int64_t> count_;
  std::vector<Weights> repeats_;
};

}  // namespace emberline
