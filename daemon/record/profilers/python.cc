#include "daemon/record/profilers/python.h"

#include <algorithm>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "daemon/record/runtime.h"

namespace emberline::record {
namespace {

bool is_interpreter(std::string_view program) {
  const std::string name = plain_program_name(program);
  return name == "python" || name == "pythonw";
}

/// The command, with a Python script's `#!` line in front of it.
Words with_shebang(const Session& session) {
  const Words shebang = shebang_of(session.command.front());
  return !shebang.empty() && is_interpreter(shebang.front()) ? shebang + session.command
                                                             : session.command;
}

/// For a launcher such as `uv`, any Python will do, since it only runs our own scripts.
std::string likely_interpreter(const Session& session) {
  std::string first = with_shebang(session).front();
  if (is_interpreter(first)) return first;
  const char* const usual = platform::kIsWindows ? "python" : "python3";
  const std::filesystem::path beside = std::filesystem::path(first).replace_filename(usual);
  return session.find(beside.string()).empty() ? usual : beside.string();
}

Python ask_interpreter(Session& session, const std::string& program) {
  // Both samplers' scripts read this.
  if (session.measure == Measure::waiting) session.set_variable("EMBERLINE_WALL", "1");
  const Session::Answer answer =
      session.ask({program, "-S", session.hook("emberline_interpreter.py")});
  const std::vector<std::string_view> facts = split(answer.output, '\n');
  if (!answer.succeeded || facts.size() != 3) {
    throw bad_input(program +
                    " does not work, or is older than Python 3.6: " + gist_of(answer.complaints));
  }
  // A shim puts the real interpreter's folder first, and so spares the program's children the shim.
  session.set_variable("PATH", std::string(facts[2]));
  return {std::string(facts[0]), std::string(facts[1])};
}

}  // namespace

Python prepare_python(Session& session) {
  const std::string typed = session.command.front();
  session.command.front() = session.require(typed);
  Python python = ask_interpreter(session, likely_interpreter(session));
  session.command.front() = is_interpreter(typed) ? python.program : session.require(typed);
  session.prepend_variable("PYTHONPATH", (session.work() / "hooks").string(), kPathSeparator);

  const Words words = with_shebang(session);
  const Regex skips_hook("-[a-zA-Z]*[IES][a-zA-Z]*", "");
  python.loads_hook_first =
      is_interpreter(words.front()) &&
      std::ranges::none_of(words, [&](const auto& word) { return skips_hook.matches_whole(word); });
  return python;
}

Python python_of_process(Session& session) {
  const auto process = platform::process_facts(session.pid);
  if (!process || process->program.empty())
    throw Unavailable("the process is another user's, so run `emberline record` as that user");
  return ask_interpreter(session, process->program.string());
}

}  // namespace emberline::record
