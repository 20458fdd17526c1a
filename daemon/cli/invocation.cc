#include "daemon/cli/invocation.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/native/object_file.h"
#include "daemon/cli/option_values.h"
#include "daemon/cli/options.h"
#include "daemon/fetch/fetch.h"

namespace emberline {
namespace {

/// The command is the first word, which is then removed, unless an option such as `-top` named it.
Command take_command(std::vector<std::string>& words, const std::optional<Command>& by_option) {
  const std::vector<std::string>& names = enum_names<Command>();
  const auto named = words.empty() ? names.end() : std::ranges::find(names, words.front());
  const auto command = static_cast<Command>(named - names.begin());
  if (named != names.end() && by_option.value_or(command) == command) {
    words.erase(words.begin());
    return command;
  }
  if (by_option && named == names.end()) return *by_option;
  if (by_option) throw bad_usage("name only one report");
  if (words.empty()) throw bad_usage("name a command, as in `emberline top cpu.pb.gz`");
  throw bad_usage("there is no command " + quoted_excerpt(words.front()) + "; the commands are " +
                  join(names, ", "));
}

/// Removes `--clientProcessId=N` or `--clientProcessId N`, which LSP clients add to a server's
/// command. The daemon needs no watch on that process, because it ends when its input does.
std::vector<std::string> without_client_process(std::vector<std::string> arguments) {
  constexpr std::string_view kOption = "--clientProcessId";
  const auto end = std::ranges::find(arguments, "--");
  const auto option = std::find_if(arguments.begin(), end, [&](std::string_view argument) {
    return argument.substr(0, argument.find('=')) == kOption;
  });
  if (option == end) return arguments;
  const auto last = *option == kOption ? option + 1 : option;
  if (last == end || !is_digits(last->substr(last->find('=') + 1))) {
    throw bad_usage("--clientProcessId needs the id of a process");
  }
  arguments.erase(option, last + 1);
  return arguments;
}

void check_recording(const Invocation& to) {
  if (to.profiled_command.empty() == (to.record.pid <= 0)) {
    throw bad_usage(
        "record needs either a command, as in `emberline record -- npm test`, or --pid");
  }
  if (to.open.seconds < 0 || (to.open.seconds > 0 && to.record.pid == 0))
    throw bad_usage("--seconds says how long to stay attached to --pid");
  if (to.output == "-") throw bad_usage("a recording cannot go to standard output");
  if (!to.open.run_tools) throw bad_usage("record runs programs, which --run-tools=false forbids");
}

}  // namespace

Invocation parse_invocation(const std::vector<std::string>& arguments) {
  Invocation to;
  const bool is_stdio = std::ranges::count(arguments, "--stdio") > 0;
  // pprof's default, so that its commands give its rows here.
  to.view.granularity = Granularity::functions;
  ParsedOptions options = apply_options(without_client_process(arguments), to);
  std::vector<std::string>& words = options.other_words;
  if (options.wants_help) return {};
  to.command = is_stdio && words.empty() ? Command::serve : take_command(words, options.command);
  if (to.command == Command::help || to.command == Command::version) return to;
  if (to.command == Command::record) {
    to.profiled_command = std::move(words);
    check_recording(to);
    return to;
  }
  if (to.record != RecordOptions())
    throw bad_usage(
        "--profiler, --measure, --pid, --name, --recordings, --result and --end-with belong to "
        "record");
  if (to.command == Command::serve) {
    if (!words.empty()) throw bad_usage("serve takes no files: its client opens them");
    return to;
  }

  const std::string& name = enum_names<Command>()[static_cast<std::size_t>(to.command)];
  if ((to.command == Command::peek || to.command == Command::list ||
       to.command == Command::disasm) &&
      !options.command && to.options.pattern.empty()) {
    if (words.size() < 2) throw bad_usage(name + " needs a pattern and then a profile");
    to.options.pattern = words.front();
    words.erase(words.begin());
  }
  if (words.empty())
    throw bad_usage(name + " needs a profile: a file, a URL, or - for standard input");
  // As in `pprof PROGRAM PROFILE`.
  if (words.size() > 1 && !native::read_objects(words.front()).empty()) {
    to.open.binaries.push_back(words.front());
    words.erase(words.begin());
  }
  to.open.sources = std::move(words);
  if (to.command == Command::leaks)
    to.open.series = to.open.sources.size() > 1 || is_url(to.open.sources.front());
  if (std::ranges::count(to.open.sources, "-") + std::ranges::count(to.open.base, "-") > 1) {
    throw bad_usage("standard input can be read only once");
  }
  return to;
}

}  // namespace emberline
