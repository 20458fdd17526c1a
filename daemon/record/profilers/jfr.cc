#include <fmt/format.h>

#include "core/platform/process_list.h"
#include "daemon/record/profilers.h"

// The Java Flight Recorder, which every JDK from 11 on has.
namespace emberline::record {

void start_jfr(Session& session) {
  // Every JVM of the run reads this variable. Given a folder, each names its file by its process
  // id. Without `DebugNonSafepoints`, samples land on the nearest safepoint and not on their line.
  session.prepend_variable(
      "JAVA_TOOL_OPTIONS",
      fmt::format("\"-XX:StartFlightRecording=settings=profile,dumponexit=true,filename={}\" "
                  "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -Xlog:jfr*=off",
                  (session.work() / "parts").string()),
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
  const Session::Answer started =
      session.ask({jcmd, pid, "JFR.start", name, "settings=profile", "dumponexit=true", file});
  if (!started.succeeded || started.output.find("Started recording") == std::string::npos) {
    throw Unavailable("jcmd could not start a recording; it must run as the process's own user: " +
                      gist_of(started.complaints + started.output));
  }
  session.stay_attached();
  session.ask({jcmd, pid, "JFR.stop", name});
  if (session.ask({jcmd, pid, "VM.flags"}).output.find("+DebugNonSafepoints") ==
      std::string::npos) {
    session.notes.emplace_back(
        "costs within a hot loop may be on a nearby line; for exact lines, start the JVM with "
        "`-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints`");
  }
}

}  // namespace emberline::record
