#include "core/readers/memory/lifetimes.h"

#include <algorithm>

#include "core/model/held.h"

namespace emberline {

LifetimeWriter::LifetimeWriter(ProfileBuilder& out, SampleWriter& samples,
                               const std::string& prefix)
    : out_(out), samples_(samples) {
  const auto metric = [&](const std::string& name, std::string_view unit) {
    const bool is_taken = std::ranges::count(out.metrics(), name, &Metric::name) > 0;
    return samples.metric(is_taken ? prefix + name : name, unit);
  };
  objects_ = metric("alloc_objects", "count");
  allocated_ = metric("alloc_space", "bytes");
  peak_ = metric("peak_space", "bytes");
  leaked_ = metric("leaked_space", "bytes");
  in_use_ = metric("inuse_space", "bytes");
  out.metadata().held_metric = out.metrics()[in_use_].name;
}

void LifetimeWriter::add(const Blocks& blocks) {
  samples_.set(objects_, blocks.count);
  samples_.set(allocated_, blocks.bytes);
  if (blocks.lifetime == kNeverFreed) {
    samples_.set(leaked_, blocks.bytes);
    samples_.set(in_use_, blocks.bytes);
  }
  samples_.add(blocks.stack, blocks.labels, blocks.time);
  out_.hold(out_.samples().size() - 1, blocks.bytes, blocks.lifetime);
}

void LifetimeWriter::finish() {
  fill_peak(out_.samples(), peak_);
  samples_.prefer(peak_);
}

void fill_peak(SampleTable& samples, std::size_t metric) {
  const HeldStep peak = peak_of(held_steps(samples, [](std::size_t) { return true; }));
  for (std::size_t s = 0; s < samples.held.size(); ++s) {
    const bool is_held =
        samples.time[s] <= peak.time && elapsed(samples.time[s], peak.time) < samples.lifetime[s];
    if (is_held) samples.values[metric][s] = samples.held[s];
  }
}

}  // namespace emberline
