#include "core/load/doubts.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/metric_names.h"
#include "core/model/times.h"
#include "core/model/units.h"

namespace emberline {
namespace {

constexpr double kMostCores = 512;
/// Sampling is inexact, and a recording's clock may start a little after its first samples.
constexpr double kSlackFactor = 1.25;
constexpr double kSlackNanos = 50e6;

bool is_cpu_time(const Metric& metric) { return time_kind(metric) == TimeKind::running; }

/// A metric's CPU time in some of the samples, in nanoseconds.
struct CpuUse {
  double sum = 0;
  double largest = 0;

  void add(const CpuUse& other) {
    sum += other.sum;
    largest = std::max(largest, other.largest);
  }
  /// One sample is left out, because the first may hold time from before the recording.
  bool exceeds(double nanos) const { return sum - largest > nanos * kSlackFactor + kSlackNanos; }
};

std::string nanos_text(double nanos) { return format_value(nanos, "ns"); }

/// Returns the id and the use of the busiest thread, among those that are surely one thread.
std::pair<std::string, CpuUse> busiest_thread(const Profile& profile,
                                              const Column<LabelSetId, CpuUse>& by_labels) {
  if (!profile.symbols.strings.find("tid")) return {};
  const Threads threads(profile);
  std::map<std::uint32_t, CpuUse> uses;
  for (const LabelSetId set : profile.label_sets.all()) uses[threads.of[set]].add(by_labels[set]);
  std::pair<std::string, CpuUse> busiest;
  for (const auto& [index, use] : uses) {
    const Thread& thread = threads.all[index];
    // Every core has an idle task with the id 0, and -1 stands for any thread that has ended. Where
    // perf prints only one id, it may be that of the process.
    const bool is_one = !thread.tid.empty() && thread.tid != "0" && thread.tid != "-1" &&
                        (!thread.process.empty() || profile.metadata.format != "perf script");
    if (is_one && use.sum > busiest.second.sum) busiest = {thread.id, use};
  }
  return busiest;
}

}  // namespace

void doubt_cpu_time(const Profile& profile, Warnings& warnings) {
  if (profile.is_comparison() || std::ranges::none_of(profile.metrics, is_cpu_time)) return;
  const SampleTable& samples = profile.samples;
  const auto duration = static_cast<double>(std::max<std::int64_t>(
      profile.metadata.duration_nanos, samples.time.empty() ? 0 : std::ranges::max(samples.time)));
  if (duration <= 0) return;
  for (std::size_t m = 0; m < profile.metrics.size(); ++m) {
    const Metric& metric = profile.metrics[m];
    if (!is_cpu_time(metric)) continue;
    const double step = step_nanos(metric);
    Column<LabelSetId, CpuUse> by_labels(profile.label_sets.all().size());
    for (std::size_t s = 0; s < samples.size(); ++s) {
      const double nanos = static_cast<double>(samples.values[m][s]) * step;
      by_labels[samples.labels[s]].add({nanos, nanos});
    }
    CpuUse all;
    for (const CpuUse& use : by_labels) all.add(use);
    if (!all.exceeds(duration)) continue;
    if (const auto [thread, use] = busiest_thread(profile, by_labels); use.exceeds(duration)) {
      warnings.note(fmt::format(
          "{} is too high: the thread {} has {} of it in a recording of {}; samples may be in the "
          "file twice, or its period or its times may be wrong",
          printable(metric.name), quoted_excerpt(thread), nanos_text(use.sum),
          nanos_text(duration)));
    } else if (all.exceeds(duration * kMostCores)) {
      warnings.note(fmt::format(
          "{} may be too high: {} in a recording of {} takes {:.0f} cores; unless it sums many "
          "machines, its unit, period or duration is wrong",
          printable(metric.name), nanos_text(all.sum), nanos_text(duration), all.sum / duration));
    }
  }
}

}  // namespace emberline
