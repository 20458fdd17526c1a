#include <fmt/format.h>

#include "core/base/regex.h"
#include "daemon/record/profilers.h"
#include "daemon/record/profilers/python.h"

namespace emberline::record {
namespace {

Words sampler_of(const Session& session, const Python& python) {
  if (Regex(R"(3\.(\d|1[0-4]))", "").matches_whole(python.version))
    throw Unavailable("Python " + python.version + " has no sampler of its own, as 3.15 has");
  return {python.program, "-S", session.hook("emberline_sampler.py")};
}

Unavailable sampler_failure(const std::string& complaint, bool attaches) {
  return Unavailable(is_refusal(complaint)
                         ? "Python's sampler may not read the program's memory; " +
                               how_to_allow_reading(attaches)
                         : "Python's sampler does not work here: " + gist_of(complaint));
}

}  // namespace

void start_python_sampler(Session& session) {
  const Words sampler = sampler_of(session, prepare_python(session));
  if (const Session::Answer trial = session.ask(sampler + Words{"check"}); !trial.succeeded)
    throw sampler_failure(trial.complaints, false);
  session.run(sampler + Words{"run"} + session.command);
}

void attach_python_sampler(Session& session) {
  const platform::Ending& ending =
      session.run(sampler_of(session, python_of_process(session)) +
                  Words{"attach", std::to_string(session.pid), fmt::format("{}", session.seconds)});
  if (ending.status != 0 && !ending.interrupted) throw sampler_failure(ending.last_output, true);
}

}  // namespace emberline::record
