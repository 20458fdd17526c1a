#include "core/model/metric_names.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/model/metrics.h"
#include "core/model/times.h"

namespace emberline {
namespace {

struct KnownMetric {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  /// If it is not empty, the entry is for this format only.
  std::string_view format;
};

constexpr std::string_view kCpuTime = "CPU time";
constexpr std::string_view kCpuMeaning = "Time spent running on a CPU. Waiting is not counted.";
constexpr std::string_view kTracedMeaning =
    "Time spent running on a CPU. Tracing every call makes small methods look slower than they "
    "are.";
constexpr std::string_view kAllThreads =
    "How often a thread was found here, running or waiting. Idle threads count too.";
constexpr std::string_view kSampledAllocations =
    "An estimate, from samples, of all bytes that were allocated. It is rough for a line with few "
    "samples, and does not show what is held.";
constexpr std::string_view kBytesInUse = "Bytes in use";
constexpr std::string_view kObjectsInUse = "Objects in use";
constexpr std::string_view kBytesAllocated = "Bytes allocated";
constexpr std::string_view kWaiting = "Waiting";

/// The first entry that fits is used.
constexpr std::array kKnownMetrics{
    KnownMetric{"cpu", "Time in managed code",
                "Time in which a thread ran .NET code, or was ready to. Waiting and calls into "
                "native code are not counted; `wall` has them.",
                ".NET trace"},
    KnownMetric{"cpu", kCpuTime, kTracedMeaning, "ART trace"},
    KnownMetric{"samples", "Samples", kAllThreads, ".NET trace"},
    KnownMetric{"samples", "Samples", kAllThreads, "macOS sample"},
    KnownMetric{"samples", "Samples", kAllThreads, "Java thread dump"},
    KnownMetric{"alloc_space", kBytesAllocated, kSampledAllocations, ".NET trace"},
    KnownMetric{"cpu", kCpuTime, kCpuMeaning},
    KnownMetric{"cpu_time", "CPU time, by each thread's clock", kCpuMeaning},
    KnownMetric{"cpu-clock", kCpuTime, kCpuMeaning},
    KnownMetric{"task-clock", kCpuTime, kCpuMeaning},
    KnownMetric{"cycles", "CPU cycles", "Cycles spent running on a CPU. Waiting is not counted."},
    KnownMetric{"samples", "Samples",
                "How often the profiler found the program here. Brief calls may have none."},
    KnownMetric{
        "wall", "Wall time",
        "Time on the clock, running or waiting, summed over threads. Idle threads count too."},
    KnownMetric{"off_cpu", kWaiting,
                "Time that threads spent in locks, parks, sleeps and I/O. Very brief waits are "
                "missing, as are those that had not ended.",
                "JFR"},
    KnownMetric{"off_cpu", kWaiting,
                "Time that threads spent off the CPU, blocked or waiting for a core. A wait that "
                "had not ended is missing."},
    KnownMetric{"lock_time", "Waiting for locks",
                "Time spent waiting to enter synchronized code, which the JVM may charge to the "
                "first line inside it. Waits under the recording's "
                "threshold are missing, and a ReentrantLock's count as parks."},
    KnownMetric{"park_time", "Parked",
                "Time parked in the locks, queues and futures of java.util.concurrent, idle pools "
                "included. Parks under the recording's threshold are missing."},
    KnownMetric{"sleep_time", "Sleeping",
                "Time in Thread.sleep. Sleeps under the recording's threshold are missing."},
    KnownMetric{"monitor_wait_time", "Waiting to be notified",
                "Time in Object.wait and Thread.join. Waits under the recording's threshold are "
                "missing."},
    KnownMetric{"socket_time", "Waiting for sockets",
                "Time in reads and writes of sockets. Those under the recording's threshold are "
                "missing, as is waiting in a selector."},
    KnownMetric{"file_time", "Waiting for files",
                "Time in reads, writes and syncs of files. Those under the recording's threshold "
                "are missing, as are mapped files."},
    KnownMetric{
        "delay", "Time blocked",
        "Time lost to locks and channels. Go's mutex profile charges the line that unlocks, "
        "and its block profile the line that waits. Sleeps and I/O are missing."},
    KnownMetric{"contentions", "Times blocked",
                "How often a lock or a channel made a thread wait, however briefly."},
    KnownMetric{"goroutine", "Goroutines", "The goroutines that existed, running or blocked."},
    KnownMetric{"alloc_space", kBytesAllocated, kSampledAllocations, "JFR"},
    KnownMetric{
        "alloc_space", kBytesAllocated,
        "All bytes that were allocated, freed or not. It shows churn, and not what is held."},
    KnownMetric{"tlab_space", "Bytes allocated, by buffer",
                "An estimate of all bytes allocated, from the objects that filled a thread's "
                "buffer. It does not show what is held."},
    KnownMetric{"alloc_objects", "Allocations",
                "How many blocks or objects were allocated, freed or not, whatever their size."},
    KnownMetric{"peak_space", "Bytes at the peak",
                "What was held at the one moment when the whole heap was largest. A line may have "
                "held more at another time."},
    KnownMetric{"leaked_space", "Bytes never freed",
                "What was allocated and not freed before the recording ended. It includes what the "
                "program keeps on purpose, and misses what it frees only as it exits."},
    KnownMetric{"inuse_space", kBytesInUse,
                "The sizes of the sampled objects that were still alive. It ranks suspects, and is "
                "not the size of the heap.",
                "JFR"},
    KnownMetric{"inuse_space", kBytesInUse,
                "What was allocated on JavaScript's heap and not yet collected. The contents of "
                "Buffers and typed arrays are outside that heap, and missing.",
                "V8 heap"},
    KnownMetric{"inuse_space", kBytesInUse,
                "What was allocated and not yet freed, where it was allocated. Memory that the "
                "allocator keeps for later, stacks and mapped files are missing."},
    KnownMetric{"native_alloc_space", "Native bytes allocated",
                "All bytes that malloc gave, freed or not. Java's own heap is missing."},
    KnownMetric{"native_inuse_space", "Native bytes in use",
                "What malloc gave and was not yet freed. Java's own heap is missing."},
    KnownMetric{"inuse_objects", "Old objects",
                "A sample of the objects that were still alive, by default at most 256. It ranks "
                "suspects, and says nothing of their sizes.",
                "JFR"},
    KnownMetric{
        "inuse_objects", kObjectsInUse,
        "How many blocks or objects were allocated and not yet freed, whatever their size."},
};

}  // namespace

MetricMeaning meaning_of(const Metric& metric, std::string_view format) {
  // perf adds modifiers to an event's name, as in `cycles:P`.
  const std::string_view name = std::string_view(metric.name).substr(0, metric.name.find(':'));
  const auto* const known = std::ranges::find_if(kKnownMetrics, [&](const KnownMetric& entry) {
    return entry.name == name && (entry.format.empty() || entry.format == format);
  });
  if (known == kKnownMetrics.end()) return {metric.name};
  return {std::string(known->title), std::string(known->description)};
}

TimeKind time_kind(const Metric& metric) {
  const std::string& name = metric.name;
  if (step_nanos(metric) == 0) return TimeKind::none;
  if (name == "cpu" || name == "cpu_time" || name == "cpu-time" || name.starts_with("cpu-clock") ||
      name.starts_with("task-clock"))
    return TimeKind::running;
  if (name == "wall" || name == "wall-time") return TimeKind::wall;
  return name == "off_cpu" ? TimeKind::waiting : TimeKind::none;
}

std::optional<std::size_t> find_time_metric(const Profile& profile, TimeKind kind) {
  if (const std::size_t usual = default_metric(profile); time_kind(profile.metrics[usual]) == kind)
    return usual;
  const auto found = std::ranges::find(profile.metrics, kind, time_kind);
  if (found == profile.metrics.end()) return std::nullopt;
  return found - profile.metrics.begin();
}

void add_sum_of_times(std::vector<Metric>& metrics, SampleTable& samples, const std::string& name,
                      std::span<const std::size_t> parts) {
  Metric sum{name, "nanoseconds"};
  std::vector<std::int64_t> values(samples.size());
  for (const std::size_t part : parts) {
    sum.has_times &= metrics[part].has_times;
    for (std::size_t s = 0; s < values.size(); ++s) {
      if (__builtin_add_overflow(values[s], samples.values[part][s], &values[s]))
        throw bad_input("its times add up to more than a 64-bit number holds");
    }
  }
  metrics.push_back(std::move(sum));
  samples.values.push_back(std::move(values));
}

}  // namespace emberline
