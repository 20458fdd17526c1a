#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/view/frame_tree.h"

namespace emberline {

/// A cost with both its sides, neither ever negative. A negative sample counts as `before`.
struct Weight {
  std::int64_t after = 0;
  std::int64_t before = 0;
  /// What `mean` divides by; 0 when the view does not ask for it.
  std::int64_t count = 0;

  /// pprof's signed number.
  std::int64_t value() const { return after - before; }
  /// How wide it is drawn.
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

/// The slots from `first` up to `last`.
struct SlotRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

/// Self and total of every node, each in constant time: prefix sums over the tree's slots.
class Weights {
 public:
  /// `kept` has one entry a sample. `counts` is null unless the view asks for means.
  Weights(std::shared_ptr<const FrameTree> tree, const std::vector<bool>& kept,
          const MetricValues& values, const MetricValues* counts);

  Weight of_slots(std::uint32_t first, std::uint32_t last) const {
    const auto between = [&](const std::vector<std::int64_t>& sums) {
      return sums.empty() ? 0 : sums[last] - sums[first];
    };
    return {after_[last] - after_[first], between(before_), between(count_)};
  }
  Weight self(NodeId node) const {
    return of_slots(tree_->first_slot[node], tree_->first_slot[next(node)]);
  }
  Weight total(NodeId node) const {
    return of_slots(tree_->first_slot[node], tree_->first_slot[tree_->end[node]]);
  }

  /// Only the samples that end in `ranges`, which must not overlap.
  Weights within(std::span<const SlotRange> ranges) const;

  const FrameTree& tree() const { return *tree_; }
  bool has_before() const { return !before_.empty(); }
  std::size_t bytes() const;

 private:
  Weights() = default;

  std::shared_ptr<const FrameTree> tree_;
  std::vector<std::int64_t> after_;
  std::vector<std::int64_t> before_;
  std::vector<std::int64_t> count_;
};

}  // namespace emberline
