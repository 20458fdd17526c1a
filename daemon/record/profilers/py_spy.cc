#include <cmath>

#include <fmt/format.h>

#include "daemon/record/profilers.h"
#include "daemon/record/profilers/python.h"

namespace emberline::record {
namespace {

Unavailable py_spy_failure(const std::string& complaint, const std::string& python, bool attaches) {
  if (is_refusal(complaint))
    return Unavailable("py-spy may not read the program's memory; " +
                       how_to_allow_reading(attaches));
  return Unavailable(fmt::format(
      "py-spy cannot read {} and may be too old for it ({}); update it with `pip install --upgrade "
      "py-spy`",
      python, gist_of(complaint.substr(0, complaint.find("Stack backtrace:")))));
}

}  // namespace

void start_py_spy(Session& session) {
  const Python python = prepare_python(session);
  const std::filesystem::path beside =
      std::filesystem::path(python.program).parent_path() / "py-spy";
  std::string py_spy = session.find(beside.string()).string();
  if (py_spy.empty()) py_spy = session.require("py-spy");
  session.run(Words{python.program, "-S", session.hook("emberline_py_spy.py"), py_spy,
                    python.loads_hook_first ? "waits" : "starts_late"} +
              session.command);
  if (std::filesystem::exists(session.work() / "failed") && !session.ending.interrupted) {
    throw py_spy_failure(read_source(session.work() / "log").value_or(""),
                         "Python " + python.version, false);
  }
}

void attach_py_spy(Session& session) {
  const std::string py_spy = session.require("py-spy");
  const std::string pid = "--pid=" + std::to_string(session.pid);
  if (const Session::Answer trial = session.ask({py_spy, "dump", pid}); !trial.succeeded)
    throw py_spy_failure(trial.complaints, "this Python", true);
  const std::string duration =
      session.seconds > 0 ? fmt::format("{:.0f}", std::ceil(session.seconds)) : "unlimited";
  const Words idle = session.measure == Measure::waiting ? Words{"--idle"} : Words{};
  session.run(Words{py_spy, "record", "--format=speedscope", "--full-filenames", "--subprocesses",
                    pid, "--duration=" + duration, "--output=" + session.part("py-spy.json")} +
              idle);
}

}  // namespace emberline::record
