#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "core/model/times.h"
#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

std::string perf_event(int thread, int micros, const std::string& event,
                       const std::string& function = "") {
  return fmt::format("app {} [000] 5.{:06}: {}\n{}", thread, micros, event,
                     function.empty() ? "" : "\t            1162 " + function + " (/app)\n\n");
}

std::string perf_switch(int from, const std::string& state, int to) {
  return fmt::format(
      "sched:sched_switch: prev_comm=a b prev_pid={} prev_prio=120 prev_state={} ==> "
      "next_comm=c next_pid={} next_prio=120",
      from, state, to);
}

TEST_CASE("a thread is off the CPU from its switch until it is back") {
  const auto waited = [](const std::string& state, int nanos = 30'000) {
    return fmt::format("doze {} state={} thread=app tid=7", nanos, state);
  };
  const std::string left = perf_event(7, 10, perf_switch(7, "S", 0), "doze");
  const std::string back = perf_event(7, 40, "PERF_RECORD_SWITCH IN");
  check_dialect_cases({
      {"by a record of its own", left + back, waited("sleeping")},
      {"by another thread's switch", left + perf_event(0, 40, perf_switch(0, "R", 7), "idle"),
       waited("sleeping")},
      {"the idle task does not wait",
       perf_event(0, 1, perf_switch(0, "R", 7), "idle") + left + back, waited("sleeping")},
      {"a wait with no end costs nothing",
       left + back + perf_event(7, 50, perf_switch(7, "S", 0), "doze"), waited("sleeping")},
      {"preempted", perf_event(7, 10, perf_switch(7, "R+", 9), "doze") + back,
       waited("waiting for a CPU")},
      {"in a container, the kernel has other ids",
       perf_event(7, 10, perf_switch(9007, "S", 0), "doze") + back, waited("sleeping")},
      {"libtraceevent's spelling",
       perf_event(7, 10, "sched:sched_switch: a:b:7 [120] D ==> swapper/0:0 [120]", "doze") +
           perf_event(0, 40, "sched:sched_switch: swapper/0:0 [120] R ==> a:b:7 [120]", "idle"),
       waited("in the kernel, as for a disk")},
      {"the software event",
       perf_event(7, 10, "1 context-switches:k: ", "doze") +
           perf_event(7, 11, "PERF_RECORD_SWITCH OUT") + back,
       waited("blocked")},
      {"one switch in many is not each wait",
       perf_event(7, 10, "50 context-switches: ", "doze") + back, "no such metric", "", "off_cpu"},
      {"no ends at all", left + left, "doze 2 thread=app tid=7", "--switch-events"},
  });
}

TEST_CASE("perf's sums of waits are on no timeline") {
  const std::string summed =
      "app 7 18446744069.414584: 9000000000 offcpu-time: \n\t            1162 doze (/app)\n\n\n";
  const Read read = read_bytes(perf_event(7, 10, "1000 cpu-clock: ", "work") + summed);
  CHECK(read.warnings.empty());
  CHECK(stacks_of(read.profile) == "work 1000 thread=app tid=7");
  CHECK(stacks_of(read.profile, "off_cpu") == "doze 9000000000 thread=app tid=7");
  CHECK(end_time(read.profile) == 1000);
  CHECK_THROWS_WITH(require_times(read.profile, read.profile.metrics.size() - 1, ""),
                    Catch::Contains("summed off_cpu"));
  CHECK(read_bytes(summed).profile.samples.time.empty());
}

}  // namespace
}  // namespace emberline::test
