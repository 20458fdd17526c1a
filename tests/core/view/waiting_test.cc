#include <array>
#include <map>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "core/model/profile_builder.h"
#include "core/reports/idle_time.h"
#include "core/reports/timeline.h"
#include "core/reports/top.h"
#include "tests/support/views.h"

namespace emberline::test {
namespace {

TEST_CASE("a thread is idle only while it waits for work") {
  const std::string pool = "java.util.concurrent.ThreadPoolExecutor.";
  const std::string park = " java.util.concurrent.locks.LockSupport.park(Object)";
  const std::string worker = "_worker@lib/concurrent/futures/thread.py:8";
  const std::vector<std::pair<std::string, bool>> cases{
      {"(idle)", true},
      {pool + "getTask()" + park, true},
      {pool + "runWorker(Worker) app.Job.run()" + park, false},
      {worker, true},
      {worker + " get@lib/queue.py:1 Condition.wait@lib/threading.py:2", true},
      {worker + " run@lib/concurrent/futures/thread.py:5 job@app.py:1 wait@lib/threading.py:2",
       false},
      {"main@app.py:1 wait@lib/threading.py:2", false},
      {"_worker@app.py:1", false},
      {"main@app.py:1 _run_once@asyncio/base_events.py:1 select@selectors.py:4", true},
      {"ServiceThread::service_thread_entry Monitor::wait ___pthread_cond_wait "
       "__futex_abstimed_wait_common",
       true},
      {"ServiceThread::service_thread_entry StringTable::do_concurrent_work", false},
      {"runtime.bgscavenge runtime.(*scavengerState).park runtime.gopark", true},
      {"main.serve runtime.chanrecv1 runtime.gopark", false},
  };
  for (const auto& [stack, is_idle] : cases) {
    CAPTURE(stack);
    const Analyzer analyzer(profile_of(stack + " 5"));
    CHECK(Analysis(analyzer, {.drop_idle = true}).kept_share() == (is_idle ? 0 : 1));
  }
}

TEST_CASE("what was left out is said") {
  const Analyzer analyzer(profile_of("(idle) 6 thread=a, (idle) 2 thread=b, work 2 thread=a"));
  CHECK(describe_idle_time(idle_time({analyzer, {}})) ==
        "left out 8 (80%) in which 2 threads waited for work, in (idle)");
  CHECK(idle_time({analyzer, {.threads = {"a"}}}).share == 0.75);
  CHECK(idle_time({analyzer, {.focus = "work"}}).places.empty());
}

TEST_CASE("only my code does not disguise idle time") {
  const Analyzer analyzer(
      profile_of("(idle)@:0 7, lib@lib.js:1 1, main@1 2, main@2 _run_once@base_events.py:1 "
                 "select@selectors.py:4 5"));
  const OwnFiles own{analyzer.profile().symbols.strings.find("a.c").value()};
  CHECK(stacks_as_text({analyzer, view_of(R"("onlyMyCode":true)"), {}, own}) ==
        "(idle) 7, [external code] 1, main 2, main;(idle) 5");
}

/// `work` runs for 10 ns, and then `nap` runs for 2 ns and waits for 8.
std::shared_ptr<const Profile> working_and_napping(const std::vector<std::string>& metrics) {
  const std::map<std::string, std::array<std::int64_t, 2>> values{
      {"wall", {10, 10}}, {"cpu", {10, 2}}, {"off_cpu", {0, 8}}};
  ProfileBuilder out;
  for (const std::string& name : metrics) out.add_metric({name, "nanoseconds"});
  for (const std::int64_t i : {0, 1}) {
    std::vector<std::int64_t> sample;
    sample.reserve(metrics.size());
    for (const std::string& name : metrics) sample.push_back(values.at(name)[i]);
    out.add_timed_sample(out.stacks().push({}, out.symbols().location(i == 0 ? "work" : "nap")),
                         sample, {}, 10 * i);
  }
  return std::make_shared<const Profile>(std::move(out).finish());
}

TEST_CASE("any two of wall time, CPU time and time off the CPU tell running from waiting") {
  const auto split_of_nap = [](const std::vector<std::string>& metrics,
                               const std::string& view = "") {
    const Analyzer analyzer(working_and_napping(metrics));
    const auto time = top({analyzer, view_of(view)}, {.search = {"nap"}}).rows.at(0).time;
    return time ? fmt::format("{}+{}", time->running, time->waiting) : "none";
  };
  CHECK(split_of_nap({"cpu", "wall"}) == "2+8");
  CHECK(split_of_nap({"wall", "cpu"}) == "2+8");
  CHECK(split_of_nap({"off_cpu", "wall"}) == "2+8");
  CHECK(split_of_nap({"off_cpu", "cpu"}) == "2+8");
  CHECK(split_of_nap({"wall"}) == "none");
  CHECK(split_of_nap({"cpu"}) == "none");
  CHECK(split_of_nap({"cpu", "wall"}, R"("mean":true)") == "none");

  const Analyzer analyzer(working_and_napping({"cpu", "wall"}));
  const Timeline shown = timeline({analyzer, {}}, {.width = 2});
  CHECK(shown.activity == std::vector<std::int64_t>{10, 10});
  CHECK(shown.running == std::vector<std::int64_t>{10, 2});
  CHECK(shown.threads.at(0).running == shown.running);
  CHECK_FALSE(timeline({analyzer, {.metric = "cpu"}}, {.width = 2}).running.has_value());
}

}  // namespace
}  // namespace emberline::test
