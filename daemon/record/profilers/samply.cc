#include "daemon/record/part_runner.h"
#include "daemon/record/profilers.h"

// samply is the native profiler for macOS and Windows. It runs on Linux too.
namespace emberline::record {
namespace {

Words samply_record(const Session& session) {
  return {session.require("samply"), "record", "--save-only"};
}

void explain_refusal(const Session& session) {
  const platform::Ending& ending = session.ending;
  if (ending.status == 0 || !files_in(session.work() / "parts").empty() ||
      !is_refusal(ending.last_output)) {
    return;
  }
  throw Unavailable("the system does not allow samply; " +
                    (platform::kSystem == platform::System::linux_ ? how_to_allow_perf_events(1)
                     : platform::kIsWindows                        ? how_to_allow_reading(true)
                                            : "allow it with `samply setup`"));
}

}  // namespace

void start_samply(Session& session) {
  run_wrapped(session, {.before = samply_record(session) + Words{"--output={part}.json", "--"}});
  explain_refusal(session);
}

void attach_samply(Session& session) {
  // Its `--duration` has no effect when it attaches.
  if (session.seconds > 0)
    throw Unavailable("samply stays attached until Ctrl+C, so leave out `--seconds`");
  const std::string pid = std::to_string(session.pid);
  session.run(samply_record(session) +
              Words{"--pid=" + pid, "--output=" + session.part(pid + ".json")});
  explain_refusal(session);
}

}  // namespace emberline::record
