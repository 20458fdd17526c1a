#include "core/readers/memory/heap_replay.h"

#include <algorithm>
#include <utility>

namespace emberline {

HeapReplay::Counts& HeapReplay::later_counts(std::uint32_t kind) {
  ++events_;
  Counts& counts = kinds_[kind].later;
  if (counts.is_zero()) later_.push_back(kind);
  return counts;
}

void HeapReplay::allocate(std::uint32_t kind) {
  ++later_counts(kind).allocated;
  ++kinds_[kind].live;
  bytes_ = checked_add(bytes_, kinds_[kind].size);
  if (bytes_ <= highest_) return;
  highest_ = bytes_;
  for (const std::uint32_t number : later_) {
    Kind& touched = kinds_[number];
    if (touched.rising.is_zero()) rising_.push_back(number);
    touched.rising.allocated += std::exchange(touched.later.allocated, 0);
    touched.rising.freed += std::exchange(touched.later.freed, 0);
  }
  later_.clear();
}

bool HeapReplay::free(std::uint32_t kind) {
  if (kinds_[kind].live == 0) return false;
  ++later_counts(kind).freed;
  --kinds_[kind].live;
  bytes_ -= kinds_[kind].size;
  return true;
}

void HeapReplay::tick(std::int64_t time) {
  // Past the first samples, there is at most about one for this many events.
  constexpr std::uint64_t kFreeSamples = 100'000;
  constexpr std::uint64_t kEventsPerSample = 128;
  if (time <= saturating_add(clock_, 1)) return;
  clock_ = time;
  if (samples_ <= kFreeSamples + events_ / kEventsPerSample) end_period(time);
}

void HeapReplay::end_period(std::int64_t end) {
  look(rising_, &Kind::rising, period_start_ + (end - period_start_) / 2);
  look(later_, &Kind::later, end);
  period_start_ = end;
  highest_ = bytes_;
}

void HeapReplay::finish() {
  constexpr std::int64_t kLastPeriodNanos = 1'000'000;
  end_period(checked_add(clock_, kLastPeriodNanos));
  for (Kind& kind : kinds_) pop_blocks(kind, kind.live);
  write_gone(kNeverFreed);
  out_.finish();
}

void HeapReplay::look(std::vector<std::uint32_t>& touched, Counts Kind::* counts,
                      std::int64_t now) {
  for (const std::uint32_t number : touched) {
    Kind& kind = kinds_[number];
    const auto [allocated, freed] = std::exchange(kind.*counts, {});
    // These came and went since the last look.
    note_gone(kind, now, std::min(allocated, freed));
    if (allocated > freed) push_layer(kind, allocated - freed, now);
    pop_blocks(kind, freed - allocated);
  }
  touched.clear();
  write_gone(now);
}

void HeapReplay::push_layer(Kind& kind, std::int64_t count, std::int64_t now) {
  if (spare_layer_ == 0) {
    spare_layer_ = static_cast<std::uint32_t>(layers_.size());
    held_.keep(layers_, {});
  }
  const std::uint32_t layer = std::exchange(spare_layer_, layers_[spare_layer_].below);
  layers_[layer] = {now, count, std::exchange(kind.top, layer)};
}

void HeapReplay::pop_blocks(Kind& kind, std::int64_t count) {
  while (count > 0) {
    Layer& layer = layers_[kind.top];
    const std::int64_t taken = std::min(count, layer.count);
    note_gone(kind, layer.time, taken);
    count -= taken;
    layer.count -= taken;
    if (layer.count > 0) return;
    const std::uint32_t emptied = std::exchange(kind.top, layer.below);
    layer.below = std::exchange(spare_layer_, emptied);
  }
}

void HeapReplay::note_gone(const Kind& kind, std::int64_t since, std::int64_t count) {
  if (count == 0) return;
  Sum& sum = gone_[{kind.stack, since}];
  sum.count += count;
  sum.bytes = checked_add(sum.bytes, checked_multiply(count, kind.size));
}

void HeapReplay::write_gone(std::int64_t now) {
  if (gone_.empty()) return;
  // A hash table's order differs between systems, and the samples' order must not.
  std::vector<Blocks> all;
  all.reserve(gone_.size());
  for (const auto& [key, sum] : std::exchange(gone_, {})) {
    const auto [stack, since] = key;
    all.push_back({stack, {}, sum.count, sum.bytes, since, now == kNeverFreed ? now : now - since});
  }
  std::ranges::sort(all, {}, [](const Blocks& b) { return std::pair(b.time, b.stack); });
  for (const Blocks& blocks : all) out_.add(blocks);
  samples_ += all.size();
}

}  // namespace emberline
