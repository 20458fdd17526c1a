#include "daemon/cli/invocation.h"

#include <algorithm>
#include <functional>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/native/object_file.h"
#include "daemon/cli/option_values.h"
#include "daemon/cli/options.h"
#include "daemon/fetch/fetch.h"

namespace emberline {
namespace {

/// The command is the first word, which is then removed, unless an option such as `-top` named it.
/// A profile alone asks for its summary.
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
  std::error_code absent;
  if (words.front() == "-" || words.front().find_first_of(".:/\\") != npos ||
      std::filesystem::exists(words.front(), absent))
    return Command::summary;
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
  constexpr std::uint32_t kMostRepeats = 50;
  if (to.record.repeat < 1 || to.record.repeat > kMostRepeats)
    throw bad_usage("--repeat must be from 1 to 50");
  if (to.record.repeat > 1 && to.record.pid != 0 && to.open.seconds == 0)
    throw bad_usage("--repeat with --pid needs --seconds");
  if (to.output == "-") throw bad_usage("a recording cannot go to standard output");
  if (!to.open.run_tools) throw bad_usage("record runs programs, which --run-tools=false forbids");
}

/// Options that would be ignored could make a check pass that should fail.
void check_comparing(Invocation& to) {
  const bool is_check = to.command == Command::check;
  if (!to.budgets.empty() && !is_check) throw bad_usage("--budget belongs to check");
  if (!to.workspace.empty() && to.command != Command::mcp)
    throw bad_usage("--workspace belongs to mcp");
  if (to.brief_format && !is_check &&
      (to.command != Command::summary || to.brief_format == BriefFormat::github))
    throw bad_usage("--format: text and markdown are for summary and check, and github for check");
  if (to.format && (is_check || to.command == Command::summary))
    throw bad_usage("--format: expected one of text, markdown, github");
  if (!is_check) return;
  if (to.open.base.empty() || to.open.base_mode != BaseMode::diff)
    throw bad_usage(
        "check needs a baseline, as in `emberline check --baseline old.pb.gz new.pb.gz`");
  to.open.as_runs = true;
}

/// `--baseline old/* new/*` gives the baseline only its first file, and the rest to the other side.
/// That would hide a regression, so runs that look like the baseline's are refused among others.
void refuse_mixed_runs(const OpenParams& open) {
  if (!open.as_runs || open.base.size() != 1) return;
  const auto folder_of = [](const std::string& file) {
    return file.substr(0, file.size() - base_name(file).size());
  };
  const auto family_of = [&](const std::string& file) {
    std::string name(base_name(file));
    std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
    return folder_of(file) + name;
  };
  for (const auto& like : {std::function(folder_of), std::function(family_of)}) {
    const auto alike = std::ranges::count(open.sources, like(open.base[0]), like);
    if (alike == 0 || alike == std::ssize(open.sources) ||
        like(open.sources[0]) != like(open.base[0]))
      continue;
    throw bad_usage(quoted_excerpt(open.sources[0]) +
                    " looks like a run of the baseline, but --baseline takes only one file or one "
                    "folder; repeat the option for each file");
  }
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
  check_comparing(to);
  if (to.command == Command::record) {
    to.profiled_command = std::move(words);
    check_recording(to);
    return to;
  }
  if (to.record != RecordOptions())
    throw bad_usage(
        "--profiler, --measure, --pid, --repeat, --name, --recordings, --result and --end-with "
        "belong to record");
  const std::string& name = enum_names<Command>()[static_cast<std::size_t>(to.command)];
  if (to.command == Command::serve || to.command == Command::mcp) {
    if (!words.empty()) throw bad_usage(name + " takes no files: its client opens them");
    return to;
  }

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
  to.open.awaits_symbols = true;
  // As `record --repeat` writes it. A folder with an ending may be a profiler's bundle.
  const std::filesystem::path first = to.open.sources.front();
  std::error_code absent;
  if (to.command == Command::summary && to.open.base.empty() && !first.has_extension())
    to.open.as_runs |= std::filesystem::is_directory(first, absent);
  refuse_mixed_runs(to.open);
  if (to.command == Command::leaks)
    to.open.series = to.open.sources.size() > 1 || is_url(to.open.sources.front());
  if (std::ranges::count(to.open.sources, "-") + std::ranges::count(to.open.base, "-") > 1) {
    throw bad_usage("standard input can be read only once");
  }
  return to;
}

}  // namespace emberline
