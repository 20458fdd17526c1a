#include "daemon/record/part_runner.h"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

#include "core/base/text.h"
#include "core/platform/process_list.h"
#include "daemon/record/runtime.h"

namespace emberline::record {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWrappingFile = "wrapping.json";

Words wrapped(const Wrapping& wrapping, const Words& command, const std::string& part) {
  const auto filled = [&](Words words) {
    for (std::string& word : words) boost::replace_all(word, "{part}", part);
    return words;
  };
  return filled(wrapping.before) + Words{command.front()} + filled(wrapping.after) +
         Words(command.begin() + 1, command.end());
}

/// Go splits the value of `-exec` at spaces, and knows quotes but no escapes.
Words go_options(const Words& runner) {
  std::string value = "-exec=";
  for (const std::string& word : runner) {
    const char quote = word.find('\'') == npos ? '\'' : '"';
    value += quote + word + quote + ' ';
  }
  return {value};
}

Words cargo_options(Session& session, const Words& runner, std::size_t subcommand) {
  // An optimized build has no lines unless it is asked to.
  for (const std::string profile : {"CARGO_PROFILE_RELEASE", "CARGO_PROFILE_BENCH"}) {
    if (!session.variable(profile + "_DEBUG").empty()) continue;
    session.set_variable(profile + "_DEBUG", "true");
    session.set_variable(profile + "_STRIP", "none");
  }
  const auto end = std::ranges::find(session.command, "--");
  if (std::find(session.command.begin(), end, "--doc") != end)
    throw bad_input(
        "documentation tests cannot be recorded: each is a program too brief to sample");
  const bool is_optimized =
      session.command[subcommand] == "bench" ||
      std::any_of(session.command.begin(), end, [](std::string_view word) {
        return word == "-r" || word == "--release" || word.starts_with("--profile");
      });
  if (!is_optimized) {
    session.notes.emplace_back(
        "this is a debug build, whose costs may be unlike those of the optimized program; add "
        "`--release` to Cargo's options");
  }
  // A JSON list of strings is also one in TOML.
  return {"--config", "target.'cfg(all())'.runner=" + serialize_json(runner)};
}

}  // namespace

void run_wrapped(Session& session, const Wrapping& wrapping) {
  Words command = session.command;
  const std::string tool = plain_program_name(command.front());
  command.front() = session.require(command.front());
  const std::size_t subcommand = tool == "cargo"
                                     ? subcommand_in(command, {"run", "r", "test", "t", "bench"})
                                 : tool == "go" ? subcommand_in(command, {"run", "test"})
                                                : command.size();
  if (subcommand == command.size()) {
    session.run(wrapped(wrapping, command, session.part("run")));
    return;
  }
  write_file(session.work() / kWrappingFile, serialize_json(wrapping));
  const Words runner{platform::process_facts(platform::own_process_id()).value().program.string(),
                     std::string(kPartRunner), session.work().string()};
  const Words options =
      tool == "go" ? go_options(runner) : cargo_options(session, runner, subcommand);
  command.insert(command.begin() + std::ptrdiff_t(subcommand) + 1, options.begin(), options.end());
  session.run(command);
}

int run_part(const Words& arguments) {
  if (arguments.size() < 2)
    throw Error(ErrorKind::bad_argument, "only `emberline record` runs this command");
  const fs::path work = arguments[0];
  const fs::path program = fs::absolute(arguments[1]);
  const auto wrapping = from_json<Wrapping>(read_json_object(work / kWrappingFile));
  const std::string id = std::to_string(platform::own_process_id());
  Words command(arguments.begin() + 1, arguments.end());
  // Each of Rust's documentation tests is a program of its own, and far too brief to profile.
  if (program.stem() != "rust_out")
    command = wrapped(wrapping, command, (work / "parts" / id).string());
  write_file(work / "about" / (id + ".json"),
             serialize_json(About{.process = program.filename().string()}));

  const auto started = std::chrono::steady_clock::now();
  const platform::Ending ending = platform::run_in_foreground(
      {command.front(), Words(command.begin() + 1, command.end()), platform::all_variables(),
       platform::ForegroundProgram::Streams::shared});
  const std::chrono::nanoseconds took = std::chrono::steady_clock::now() - started;
  write_file(work / "endings" / (id + ".json"),
             serialize_json(ProgramEnding{ending.status, ending.signal, took.count(),
                                          ending.cpu_time.count()}));
  // A program that is too brief to have samples is not worth its space.
  if (!wrapping.keep_programs_in.empty() && ending.cpu_time > std::chrono::milliseconds(20)) {
    std::error_code namesake;
    fs::copy_file(program, wrapping.keep_programs_in / program.filename(), namesake);
  }
  return ending.status;
}

}  // namespace emberline::record
