#include <algorithm>
#include <map>
#include <numeric>

#include <catch2/catch.hpp>

#include "core/model/metrics.h"
#include "tests/core/readers/reading.h"
#include "tests/support/profiles.h"

namespace emberline::test {
namespace {

/// Writes a JFR chunk whose ticks are nanoseconds. All events but settings have the same fields,
/// and their one stack has no frames.
class JfrChunk {
 public:
  struct Event {
    std::uint64_t tick = 0;
    std::string state = "STATE_DEFAULT";
    std::uint64_t thread = 1;
    /// Serves as `weight`, `samples`, `duration` or `lostSamples`, whichever the type has.
    std::uint64_t amount = 0;
    bool has_stack = true;
  };

  JfrChunk& set(const std::string& name, const std::string& value, std::uint64_t tick = 0) {
    events_ += record(
        kSetting, number(tick) + number(id_of("jdk.ExecutionSample")) + text(name) + text(value));
    return *this;
  }
  JfrChunk& add(const std::string& type, const Event& event, int times = 1) {
    while (times-- > 0) {
      events_ += record(id_of(type), number(event.tick) + text(event.state) + number(event.thread) +
                                         number(event.amount) + number(event.has_stack ? 1 : 0));
    }
    return *this;
  }
  JfrChunk& add(const std::string& type, int times = 1) { return add(type, Event(), times); }

  // NOLINTNEXTLINE(google-explicit-constructor)
  operator std::string() const {
    const std::string pool = number(1) + number(kStack) + number(1) + number(1) + number(0);
    const std::string body = metadata() + record(1, std::string(4, '\0') + pool) + events_;
    std::string header("FLR\0\0\2\0\0", 8);
    for (const std::uint64_t field :
         std::vector<std::uint64_t>{68 + body.size(), 0, 68, 1, 1000, 0, 1'000'000'000}) {
      header += bytes_of_number(__builtin_bswap64(field));
    }
    return header + std::string(4, '\0') + body;
  }

 private:
  enum : std::uint64_t { kLong = 2, kString, kThread, kStack, kSetting, kFirstEvent };

  static std::string number(std::uint64_t value) {
    std::string bytes;
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    return bytes + static_cast<char>(value);
  }
  static std::string text(const std::string& value) { return "\3" + number(value.size()) + value; }
  /// The size is padded to three bytes, because it counts itself.
  static std::string record(std::uint64_t type, const std::string& fields) {
    const std::size_t size = 3 + number(type).size() + fields.size();
    return std::string{static_cast<char>(size | 0x80), static_cast<char>(size >> 7 | 0x80),
                       static_cast<char>(size >> 14)} +
           number(type) + fields;
  }
  std::uint64_t id_of(const std::string& type) {
    return types_.try_emplace(type, kFirstEvent + types_.size()).first->second;
  }

  std::string metadata() const {
    std::string strings;
    std::uint64_t string_count = 0;
    const auto string = [&](const std::string& value) {
      strings += text(value);
      return number(string_count++);
    };
    const auto element = [&](const std::string& name,
                             const std::map<std::string, std::string>& attributes,
                             std::size_t children) {
      std::string bytes = string(name) + number(attributes.size());
      for (const auto& [key, value] : attributes) bytes += string(key) + string(value);
      return bytes + number(children);
    };
    std::string tree = element("root", {}, types_.size() + kFirstEvent - kLong);
    const auto declare = [&](std::uint64_t id, const std::string& name,
                             const std::vector<std::pair<std::string, std::uint64_t>>& fields) {
      tree += element("class", {{"id", std::to_string(id)}, {"name", name}}, fields.size());
      for (const auto& [field, type] : fields) {
        tree += element("field",
                        {{"name", field},
                         {"class", std::to_string(type)},
                         {"constantPool", type == kStack ? "true" : ""}},
                        0);
      }
    };
    declare(kLong, "long", {});
    declare(kString, "java.lang.String", {});
    declare(kThread, "java.lang.Thread", {{"javaThreadId", kLong}});
    declare(kStack, "jdk.types.StackTrace", {{"truncated", kLong}});
    declare(kSetting, "jdk.ActiveSetting",
            {{"startTime", kLong}, {"id", kLong}, {"name", kString}, {"value", kString}});
    for (const auto& [name, id] : types_) {
      const char* const amount = name == "profiler.WallClockSample"         ? "samples"
                                 : name.find("Sample") == std::string::npos ? "duration"
                                 : name.ends_with("Lost")                   ? "lostSamples"
                                 : name == "jdk.CPUTimeSample"              ? "samplingPeriod"
                                                                            : "weight";
      declare(id, name,
              {{"startTime", kLong},
               {"state", kString},
               {"eventThread", kThread},
               {amount, kLong},
               {"stackTrace", kStack}});
    }
    return record(0, std::string(3, '\0') + number(string_count) + strings + tree);
  }

  std::map<std::string, std::uint64_t> types_;
  std::string events_;
};

/// Each metric's total by name, with a `*` on the default: `*cpu=20 samples=2`.
std::string totals_of(const Profile& profile) {
  std::map<std::string, std::size_t> metrics;
  for (std::size_t m = 0; m < profile.metrics.size(); ++m) metrics[profile.metrics[m].name] = m;
  std::string text;
  for (const auto& [name, m] : metrics) {
    text += std::string(text.empty() ? "" : " ") + (m == default_metric(profile) ? "*" : "") +
            name + "=" + std::to_string(metric_total(profile, m));
  }
  return text;
}

const std::string kExecution = "jdk.ExecutionSample";
const std::string kAllocation = "jdk.ObjectAllocationSample";

JfrChunk async_profiler(const std::string& event, const std::string& interval) {
  return JfrChunk().set("event", event).set("interval", interval);
}

TEST_CASE("JFR's samples weigh the period of their own sampler") {
  const JfrChunk::Event sleeping{.state = "STATE_SLEEPING"};
  const std::string jdk = JfrChunk().set("period", "20 ns").add(kExecution);
  const std::string wall = async_profiler("wall", "7").add(kExecution, sleeping);
  const std::vector<std::array<std::string, 3>> cases{
      {"the default for CPU", async_profiler("cpu", "0").add(kExecution, 2),
       "*cpu=20000000 samples=2"},
      {"the default for wall", async_profiler("wall", "0").add(kExecution, sleeping),
       "off_cpu=50000000 *wall=50000000 wall_samples=1"},
      {"a batch of wall samples",
       async_profiler("wall", "7").add("profiler.WallClockSample", {.amount = 3}),
       "*wall=21 wall_samples=3"},
      {"CPU beside wall",
       async_profiler("ctimer", "5").set("wall", "0").add(kExecution).add(kExecution, sleeping),
       "*cpu=5 off_cpu=50000000 samples=1 wall=50000000 wall_samples=1"},
      {"wall without an event",
       JfrChunk().set("event", "").set("wall", "9").add(kExecution, sleeping),
       "off_cpu=9 *wall=9 wall_samples=1"},
      {"version 2.9 gives CPU samples a state",
       async_profiler("cpu", "5").add(kExecution, {.state = "STATE_RUNNABLE"}), "*cpu=5 samples=1"},
      {"an interval that is no time", async_profiler("cache-misses", "0").add(kExecution),
       "*samples=1"},
      {"later chunks have no settings", wall + std::string(JfrChunk().add(kExecution, sleeping)),
       "off_cpu=14 *wall=14 wall_samples=2"},
      {"chunks of two profilers", jdk + wall + jdk,
       "*cpu=40 off_cpu=7 samples=2 wall=7 wall_samples=1"},
      {"the period changes",
       JfrChunk()
           .set("period", "10 ns", 50)
           .set("period", "20 ns", 5)
           .add(kExecution, {.tick = 1})
           .add(kExecution, {.tick = 60}),
       "*cpu=30 samples=2"},
      {"CPU time comes first",
       JfrChunk().set("period", "20 ns").add(kExecution).add("jdk.CPUTimeSample", {.amount = 8}),
       "cpu=20 *cpu_time=8 cpu_time_samples=1 samples=1"},
  };
  for (const auto& [why, bytes, totals] : cases) {
    CAPTURE(why);
    const Read read = read_bytes(bytes);
    CHECK(totals_of(read.profile) == totals);
    CHECK(read.warnings.empty());
  }
}

TEST_CASE("JFR's figures come with a warning where they may mislead") {
  const auto sampled = [] { return JfrChunk().add(kExecution, 3); };
  const auto allocations = [](std::uint64_t first, std::uint64_t threads, int later) {
    JfrChunk chunk;
    chunk.add(kAllocation, {.tick = 9, .amount = 10}, later);
    for (std::uint64_t thread = 1; thread <= threads; ++thread)
      chunk.add(kAllocation, {.tick = 1, .thread = thread, .amount = first});
    return std::string(chunk);
  };
  const auto lost = [](std::uint64_t count) {
    return std::string(JfrChunk()
                           .add("jdk.CPUTimeSample", {.amount = 8}, 200)
                           .add("jdk.CPUTimeSamplesLost", {.amount = count}));
  };
  const std::vector<std::array<std::string, 3>> cases{
      {"another profiler's samples", sampled().add("datadog.ExecutionSample", 2),
       "no metric includes them: 2 datadog.ExecutionSample;"},
      {"events without stacks", sampled().add("profiler.Free", {.has_stack = false}), ""},
      {"the JDK's incidents", sampled().add("jdk.Deoptimization", 9).add("jdk.ThreadPark", 3), ""},
      {"a program that mostly waits for locks",
       sampled().set("period", "20 ms").add("jdk.JavaMonitorEnter", {.amount = 23'000'000'000}),
       "waited 23s for locks and ran for 60ms"},
      {"events that were asked for", sampled().set("event", "cpu").add("jdk.MethodTrace"),
       "1 jdk.MethodTrace"},
      {"a heavy first allocation", allocations(80, 1, 2), "80% of alloc_space is in the first"},
      {"several threads' first allocations", allocations(20, 3, 4), "60% of alloc_space"},
      {"a light first allocation", allocations(20, 1, 2), ""},
      {"short-lived threads", allocations(10, 5, 1), ""},
      {"a few lost samples", lost(2), ""},
      {"many lost samples", lost(30), "the JVM lost 30 samples and kept 200"},
      {"a period for only some samples",
       std::string(sampled()) + std::string(sampled().set("period", "1 ms")),
       "cpu is too low, because 3 samples have no sampling period"},
  };
  for (const auto& [why, bytes, warning] : cases) {
    CAPTURE(why);
    const std::string warnings = read_bytes(bytes).warnings;
    CHECK_THAT(warnings, Catch::Contains(warning));
    CHECK(warnings.empty() == warning.empty());
  }
  CHECK_THAT(error_of(JfrChunk().add("datadog.ExecutionSample", 2)),
             Catch::Contains("no samples") && Catch::Contains("(2 datadog.ExecutionSample)"));
}

TEST_CASE("each kind of wait is a metric, and CPU time stays the default") {
  JfrChunk chunk;
  std::uint64_t nanos = 1;
  for (const char* type : {"JavaMonitorEnter", "ThreadPark", "ThreadSleep", "JavaMonitorWait",
                           "SocketRead", "SocketWrite", "FileRead", "FileForce"})
    chunk.add(std::string("jdk.") + type, {.amount = nanos *= 2});
  const std::string waits = "monitor_wait_time=16 off_cpu=510 park_time=4 ";
  CHECK(totals_of(read_bytes(chunk).profile) ==
        "file_time=384 *lock_time=2 " + waits + "sleep_time=8 socket_time=96");
  const Profile both = read_bytes(chunk.set("period", "5 ns").add(kExecution)).profile;
  CHECK_THAT(totals_of(both), Catch::StartsWith("*cpu=5 file_time"));
  // pprof's `mean` and a metric's number depend on the order.
  CHECK(both.metrics[0].name == "samples");
}

TEST_CASE("async-profiler's waits and memory") {
  const Read locks = read_bytes(read_whole(testdata("java-jfr/async-locks.jfr")));
  CHECK_THAT(stacks_of(locks.profile, "park_time"),
             Catch::Contains("waits_for=java.util.concurrent.locks.ReentrantLock$NonfairSync"));
  CHECK(totals_of(read_bytes(read_whole(testdata("java-jfr/async-live.jfr"))).profile) ==
        "inuse_objects=24 inuse_space=28800384 tlab_samples=82 *tlab_space=81001312");
  const Read native = read_bytes(read_whole(testdata("java-jfr/async-native-memory.jfr")));
  CHECK_THAT(
      totals_of(native.profile),
      Catch::Contains("alloc_space=3214662 inuse_space=1124298 leaked_space=1124298 *peak_space"));
  CHECK_THAT(stacks_of(native.profile), !Catch::Contains("malloc_hook"));
}

TEST_CASE("real recordings name their writer, and keep CPU and wall time apart") {
  const Read async = read_bytes(read_whole(testdata("java-jfr/async-profiler.jfr")));
  CHECK(totals_of(async.profile) ==
        "*cpu=525000000 off_cpu=42375000000 samples=105 wall=45575000000 wall_samples=1823");
  CHECK(async.profile.metadata.writer == "async-profiler");
  CHECK(async.warnings.empty());
  const Read jdk = read_bytes(read_whole(testdata("java-jfr/recording.jfr")));
  CHECK(jdk.profile.metadata.writer == "JDK Flight Recorder");
  CHECK(jdk.warnings.empty());
}

}  // namespace
}  // namespace emberline::test
