#include "core/view/weights.h"

#include <algorithm>
#include <numeric>

#include "core/view/metric_values.h"

namespace emberline {
namespace {

void accumulate(std::vector<std::int64_t>& sums) {
  if (!sums.empty()) sums[0] = 0;
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
}

}  // namespace

Weights::Weights(std::shared_ptr<const FrameTree> tree, const SampleMarks& kept,
                 const MetricValues& values, const MetricValues* counts,
                 std::span<const Repeat> repeats)
    : tree_(std::move(tree)), after_(tree_->slot_node.size() + 1) {
  if (values.is_comparison()) before_.resize(after_.size());
  if (counts != nullptr) count_.resize(after_.size());
  const std::vector<std::uint32_t>& slots = tree_->sample_slot;
  // Samples come in no order of slots, so nearly each addition would miss the cache.
  constexpr std::size_t kAhead = 32;
  for (std::size_t s = 0; s < slots.size(); ++s) {
    __builtin_prefetch(&after_[slots[std::min(s + kAhead, slots.size() - 1)] + 1]);
    const Weight weight = values.weight(s);
    // This precedes the filter, so that filtering never changes whether `has_before` is true.
    if (weight.before != 0) before_.resize(after_.size());
    // A branch on the filter would be unpredictable. So what it drops goes to element 0, where
    // `kDropped` leads too, and is cleared afterwards.
    const std::uint32_t at = (slots[s] + 1) * kept[s];
    after_[at] += weight.after;
    if (!before_.empty()) before_[at] += weight.before;
    if (counts != nullptr) count_[at] += counts->value(s);
  }
  accumulate(after_);
  accumulate(before_);
  accumulate(count_);
  for (const Repeat& repeat : repeats) {
    Weights part;
    part.tree_ = tree_;
    part.after_.resize(after_.size());
    for (std::size_t s = repeat.first; s < repeat.last; ++s) {
      if (slots[s] != FrameTree::kDropped && kept[s] != 0)
        part.after_[slots[s] + 1] += values.weight(s).width();
    }
    accumulate(part.after_);
    repeats_.push_back(std::move(part));
  }
}

Weights Weights::within(std::span<const SlotRange> ranges) const {
  const auto restrict = [&](const std::vector<std::int64_t>& sums) {
    std::vector<std::int64_t> kept(sums.size());
    if (sums.empty()) return kept;
    for (const SlotRange& range : ranges) {
      for (auto slot = range.first; slot < range.last; ++slot) {
        kept[slot + 1] = sums[slot + 1] - sums[slot];
      }
    }
    accumulate(kept);
    return kept;
  };
  Weights part;
  part.tree_ = tree_;
  part.after_ = restrict(after_);
  part.before_ = restrict(before_);
  part.count_ = restrict(count_);
  for (const Weights& repeat : repeats_) part.repeats_.push_back(repeat.within(ranges));
  return part;
}

std::size_t Weights::bytes() const {
  return bytes_of(after_) * (1 + repeats_.size()) + bytes_of(before_) + bytes_of(count_);
}

}  // namespace emberline
