#include "core/base/regex.h"
#include "daemon/record/part_runner.h"
#include "daemon/record/profilers.h"

// `heaptrack` is a script that opens a window when it is done, and fails on a path with a space. So
// hooks/heaptrack.sh runs its two parts instead: a library that the program preloads, and a program
// that looks up the names.
namespace emberline::record {

void start_heaptrack(Session& session) {
  const std::filesystem::path script = std::filesystem::canonical(session.require("heaptrack"));
  const std::string text = read_source(script).value_or("");
  const auto part = [&](const std::string& variable, const char* name) {
    const Regex folder("(?m)^" + variable + R"re(="(.+)"$)re", "");
    const std::filesystem::path file =
        script.parent_path() / folder.fill(text, R"(\1)").value_or("") / name;
    if (std::error_code ignored; !std::filesystem::exists(file, ignored))
      throw Unavailable(script.string() + " does not lead to " + name + "; reinstall heaptrack");
    return file.lexically_normal().string();
  };
  const std::string program = std::filesystem::path(session.command.front()).filename().string();
  if (Regex(R"((ba|da|z)?sh|make|ninja|ctest|.*\.sh)", "").matches_whole(program)) {
    session.notes.push_back(
        "heaptrack records only the process that it starts, so the programs that " + program +
        " runs may be missing; give it your program itself");
  }
  run_wrapped(session,
              {.before = {session.require("sh"), session.hook("heaptrack.sh"),
                          part("LIB_REL_PATH", "libheaptrack_preload.so"),
                          part("LIBEXEC_REL_PATH", "heaptrack_interpret"), "{part}.heaptrack"}});
}

}  // namespace emberline::record
