#include "core/view/weights.h"

#include <algorithm>
#include <numeric>

namespace emberline {
namespace {

void accumulate(std::vector<std::int64_t>& sums) {
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
}

}  // namespace

Weight weight_of(const SampleTable& samples, std::size_t metric, std::size_t sample) {
  const std::int64_t before = samples.before.empty() ? 0 : samples.before[metric][sample];
  const std::int64_t after = samples.values[metric][sample] + before;
  const auto positive = [](std::int64_t value) { return std::max<std::int64_t>(value, 0); };
  return {positive(after) + positive(-before), positive(before) + positive(-after)};
}

Weights::Weights(std::shared_ptr<const FrameTree> tree, const SampleTable& samples,
                 std::size_t metric, bool mean, const std::vector<bool>& kept)
    : tree_(std::move(tree)), after_(tree_->slot_node.size() + 1) {
  const auto negative = [](std::int64_t value) { return value < 0; };
  if (!samples.before.empty() || std::ranges::any_of(samples.values[metric], negative)) {
    before_.resize(after_.size());
  }
  if (mean) count_.resize(after_.size());
  for (std::size_t s = 0; s < samples.size(); ++s) {
    const std::uint32_t slot = tree_->sample_slot[s];
    if (slot == FrameTree::kDropped || !kept[s]) continue;
    const Weight weight = weight_of(samples, metric, s);
    after_[slot + 1] += weight.after;
    if (weight.before != 0) before_[slot + 1] += weight.before;
    if (mean) count_[slot + 1] += samples.values[0][s];
  }
  accumulate(after_);
  accumulate(before_);
  accumulate(count_);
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
  return part;
}

std::size_t Weights::bytes() const {
  return bytes_of(after_) + bytes_of(before_) + bytes_of(count_);
}

}  // namespace emberline
