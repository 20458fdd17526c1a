#include <fmt/format.h>

#include "core/base/text.h"
#include "core/platform/process_list.h"
#include "daemon/record/profilers.h"

// The Java Flight Recorder, which every JDK from 11 on has.
namespace emberline::record {
namespace {

/// The JDK's own settings leave out waits under 10 ms, and many brief ones can be the whole
/// problem.
std::string settings_for_waits() {
  std::string events;
  const auto add = [&](std::string_view type, std::string_view setting, std::string_view value) {
    events += fmt::format(
        R"(<event name="jdk.{}"><setting name="enabled">true</setting>)"
        R"(<setting name="stackTrace">true</setting><setting name="{}">{}</setting></event>)",
        type, setting, value);
  };
  add("ExecutionSample", "period", "10 ms");
  add("ActiveSetting", "enabled", "true");
  for (const char* type : {"JavaMonitorEnter", "JavaMonitorWait", "ThreadPark", "ThreadSleep",
                           "SocketRead", "SocketWrite", "FileRead", "FileWrite", "FileForce"})
    add(type, "threshold", "100 us");
  return R"(<configuration version="2.0">)" + events + "</configuration>";
}

/// Each is `NAME=VALUE`.
Words jfr_options(const Session& session) {
  if (session.measure == Measure::cpu) return {"settings=profile"};
  if (session.measure == Measure::memory) return {"settings=profile", "path-to-gc-roots=true"};
  write_file(session.hook("waits.jfc"), settings_for_waits());
  return {"settings=" + session.hook("waits.jfc")};
}

}  // namespace

void start_jfr(Session& session) {
  // Every JVM of the run reads this variable. Given a folder, each names its file by its process
  // id. Without `DebugNonSafepoints`, samples land on the nearest safepoint and not on their line.
  session.prepend_variable(
      "JAVA_TOOL_OPTIONS",
      fmt::format("\"-XX:StartFlightRecording={},dumponexit=true,filename={}\" "
                  "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -Xlog:jfr*=off",
                  join(jfr_options(session), ","), (session.work() / "parts").string()),
      ' ');
  // A daemon of Gradle's would not have these options, or would never end.
  session.prepend_variable("GRADLE_OPTS", "-Dorg.gradle.daemon=false", ' ');
  session.run(session.command);
}

void attach_jfr(Session& session) {
  // The JDK that runs the process has the right jcmd, whatever is on the path.
  const auto process = platform::process_facts(session.pid).value_or(platform::ProcessFacts{});
  std::string jcmd = session.find((process.program.parent_path() / "jcmd").string()).string();
  if (jcmd.empty()) jcmd = session.require("jcmd");
  const std::string pid = std::to_string(session.pid);
  const std::string name = "name=" + session.work().filename().string();
  const std::string file = fmt::format("filename=\"{}\"", session.part(pid + ".jfr"));
  Words start{jcmd, pid, "JFR.start", name, "dumponexit=true", file};
  // jcmd splits its arguments at spaces again.
  for (std::string option : jfr_options(session))
    start.push_back(option.insert(option.find('=') + 1, "\"") + '"');
  const Session::Answer started = session.ask(start);
  if (!started.succeeded || started.output.find("Started recording") == std::string::npos) {
    throw Unavailable("jcmd could not start a recording; it must run as the process's own user: " +
                      gist_of(started.complaints + started.output));
  }
  session.stay_attached();
  session.ask({jcmd, pid, "JFR.stop", name});
  if (session.measure != Measure::memory &&
      session.ask({jcmd, pid, "VM.flags"}).output.find("+DebugNonSafepoints") ==
          std::string::npos) {
    session.notes.emplace_back(
        "costs within a hot loop may be on a nearby line; for exact lines, start the JVM with "
        "`-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints`");
  }
}

}  // namespace emberline::record
