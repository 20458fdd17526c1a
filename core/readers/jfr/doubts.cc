#include "core/readers/jfr/doubts.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "core/base/text.h"

namespace emberline::jfr {

void Doubts::read(const Value& event, std::string_view weight_metric,
                  std::optional<std::int64_t> weight, std::int64_t time_nanos) {
  Counts& counts = counts_[weight_metric];
  ++(weight ? counts.weighed : counts.unweighed);
  if (!weight || event.type().name != "jdk.ObjectAllocationSample") return;
  ++allocations_;
  allocated_bytes_ += static_cast<double>(*weight);
  const Allocation allocation{time_nanos, *weight};
  const auto [first, is_new] =
      first_allocations_.try_emplace(event["eventThread"]["javaThreadId"].integer(), allocation);
  if (is_new) held_.add(64);
  if (time_nanos < first->second.time_nanos) first->second = allocation;
}

void Doubts::ignored(const Value& event, bool from_async_profiler) {
  const std::string& type = event.type().name;
  if (type == "jdk.CPUTimeSamplesLost") {
    lost_cpu_samples_ = saturating_add(lost_cpu_samples_, event["lostSamples"].integer());
  }
  // Every recording of the JDK has stacks for incidents that are no costs, such as a thread's
  // start or a deoptimization. async-profiler writes only what it was asked to profile.
  if ((type.starts_with("jdk.") && !from_async_profiler) || !event["stackTrace"]) return;
  const auto [entry, is_new] = ignored_.try_emplace(type);
  if (is_new) held_.add(64 + type.size());
  ++entry->second;
}

std::string Doubts::ignored_events() const {
  constexpr std::size_t kMostListed = 5;
  constexpr std::size_t kLongestName = 80;
  std::vector<std::pair<std::uint64_t, std::string_view>> listed;
  listed.reserve(ignored_.size());
  for (const auto& [type, count] : ignored_) listed.emplace_back(count, type);
  std::ranges::sort(listed, std::greater{});
  std::vector<std::string> texts;
  for (const auto& [count, type] : listed) {
    if (texts.size() == kMostListed) {
      texts.push_back(fmt::format("and {} more kinds", listed.size() - kMostListed));
      break;
    }
    texts.push_back(fmt::format("{} {}", count, printable(type.substr(0, kLongestName))));
  }
  return join(texts, ", ");
}

void Doubts::report(Warnings& warnings) const {
  if (const std::string events = ignored_events(); !events.empty()) {
    warnings.note("these events have stacks but are not read, so no metric includes them: " +
                  events + "; `jfr print --events NAME` prints them");
  }
  for (const auto& [metric, counts] : counts_) {
    if (counts.weighed > 0 && counts.unweighed > 0) {
      warnings.note(fmt::format("{} is too low, because {} samples have no sampling period", metric,
                                counts.unweighed));
    }
    // The JDK loses a sample now and then even on an idle machine.
    if (metric == "cpu_time" && lost_cpu_samples_ > std::int64_t(counts.weighed / 100)) {
      warnings.note(fmt::format(
          "cpu_time is too low, because the JVM lost {} samples and kept {}; record with a "
          "longer period in the `throttle` setting of jdk.CPUTimeSample",
          lost_cpu_samples_, counts.weighed));
    }
  }
  report_first_allocations(warnings);
}

/// A sample weighs what its thread has allocated since the sample before it. A thread's first
/// sample therefore includes everything since the thread started, however long before the
/// recording that was.
void Doubts::report_first_allocations(Warnings& warnings) const {
  double bytes = 0;
  for (const auto& [thread, first] : first_allocations_) bytes += static_cast<double>(first.bytes);
  // If most samples are first ones, as with short-lived threads, their share is no surprise.
  if (2 * bytes <= allocated_bytes_ || 2 * first_allocations_.size() > allocations_) return;
  warnings.note(fmt::format(
      "{:.0f}% of alloc_space is in the first sample of each thread, which also counts what the "
      "thread allocated before the recording; choose a time range that leaves out the start, or "
      "use alloc_samples",
      100 * bytes / allocated_bytes_));
}

}  // namespace emberline::jfr
