#include "core/reports/thread_samples.h"

#include <algorithm>

#include "core/view/metric_values.h"

namespace emberline {

std::shared_ptr<const ThreadSamples> ThreadSamples::of(const Analysis& analysis) {
  const Profile& profile = analysis.profile();
  require_times(profile, analysis.metric_index(), "profile");
  return analysis.cached<ThreadSamples>("threads", [&] {
    const SampleTable& samples = profile.samples;
    const MetricValues values = analysis.values(analysis.metric_index());
    const Threads names(profile);
    ThreadSamples all{.duration = end_time(profile)};
    for (const Thread& thread : names.all) all.threads.push_back({thread});
    for (std::uint32_t s = 0; s < samples.size(); ++s) {
      const std::int64_t width = values.weight(s).width();
      if (width == 0 || !analysis.keeps(s)) continue;
      Entry& entry = all.threads[names.of[samples.labels[s]]];
      entry.total += width;
      entry.samples.push_back(s);
    }
    std::erase_if(all.threads, [](const Entry& entry) { return entry.samples.empty(); });
    const auto time_of = [&](std::uint32_t s) { return samples.time[s]; };
    for (Entry& entry : all.threads) {
      if (!std::ranges::is_sorted(entry.samples, {}, time_of)) {
        std::ranges::stable_sort(entry.samples, {}, time_of);
      }
    }
    std::ranges::stable_sort(all.threads, std::greater(), &Entry::total);
    return all;
  });
}

std::size_t ThreadSamples::bytes() const {
  std::size_t sum = bytes_of(threads);
  for (const Entry& entry : threads) sum += bytes_of(entry.samples);
  return sum;
}

}  // namespace emberline
