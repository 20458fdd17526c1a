#include <algorithm>

#include <fmt/format.h>

#include "core/platform/process_list.h"
#include "daemon/record/part_runner.h"
#include "daemon/record/profilers.h"

namespace emberline::record {
namespace {

/// Returns the start of perf's command, after a trial of it with the options `target`. A sysctl, a
/// container or a package for another kernel can each stop perf, and nothing else shows them all.
Words working_perf(const Session& session, const Words& target) {
  const std::string perf = session.require("perf");
  const bool records_waits = session.measure == Measure::waiting;
  // A thread leaves the CPU within the kernel, so `:k` makes a refusal an error and not silence.
  // Unlike the tracepoint sched:sched_switch, this event needs no access to /sys/kernel/tracing.
  const Words events = records_waits
                           ? Words{"--event=cpu-clock/freq=499/",
                                   "--event=context-switches/period=1/k", "--switch-events"}
                           : Words{"--freq=499"};
  // DWARF unwinding needs no frame pointers.
  const Words record =
      Words{perf, "record", "--call-graph=dwarf", "--no-bpf-event"} + events + target;
  const std::string output = "--output=" + (session.work() / "trial").string();
  const Session::Answer trial =
      session.ask(record + Words{"--no-buildid", output, "--", perf, "--version"});
  if (is_refusal(trial.complaints) && !trial.succeeded) {
    throw Unavailable("the kernel does not allow perf; " +
                      how_to_allow_perf_events(records_waits ? 1 : 2) +
                      (target.empty() ? "" : ". Another user's process needs `sudo`"));
  }
  if (!trial.succeeded) throw Unavailable("perf does not work here: " + gist_of(trial.complaints));
  // With `--buildid-all` perf keeps a copy of each binary, which can be disassembled after a
  // rebuild.
  return record + Words{"--quiet", "--buildid-all"};
}

}  // namespace

void start_perf(Session& session) {
  run_wrapped(session, {.before = working_perf(session, {}) + Words{"--output={part}.data", "--"}});
}

void attach_perf(Session& session) {
  const std::string pid = std::to_string(session.pid);
  const auto process = platform::process_facts(session.pid).value_or(platform::ProcessFacts{});
  if (std::ranges::any_of(process.program.string(), [](unsigned char c) { return c >= 0x80; })) {
    session.notes.emplace_back(
        "the program's path is not ASCII, so perf 6.1 cannot name its functions when it attaches; "
        "if they are unknown, move the program or let `emberline record` start it");
  }
  const Words timer =
      session.seconds > 0 ? Words{"--", "sleep", fmt::format("{}", session.seconds)} : Words{};
  session.run(working_perf(session, {"--pid=" + pid}) +
              Words{"--output=" + session.part(pid + ".data")} + timer);
}

}  // namespace emberline::record
