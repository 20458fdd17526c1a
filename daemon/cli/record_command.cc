#include "daemon/cli/record_command.h"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/uri.h"
#include "core/platform/process_list.h"
#include "core/platform/signals.h"
#include "daemon/cli/terminal.h"
#include "daemon/record/record.h"

namespace emberline {
namespace {

/// Prints the hottest lines, or the functions if no source was found.
void print_hottest(const Recorded& result) {
  constexpr std::size_t kLongestCode = 60;
  const CostText text(*result.functions, {});
  std::vector<std::tuple<SelfTotal, std::string, std::string>> rows;
  for (const HotLine& line : result.lines) {
    std::string what = line.whole_function ? "somewhere in " + line.function : line.code;
    std::ranges::replace(what, '\t', ' ');
    rows.emplace_back(SelfTotal{line.with_libraries, line.total},
                      fmt::format("{}{}:{}", line.label.find("≈") != npos ? "≈ " : "",
                                  short_path(uri_to_path(line.uri)), line.line),
                      printable(repair_utf8(what.substr(0, kLongestCode))) +
                          (what.size() > kLongestCode ? "…" : ""));
  }
  for (const Row& row : result.functions->rows) {
    if (result.lines.empty()) rows.emplace_back(row, printable(row.name), printable(row.file));
  }
  const bool has_lines = !std::ranges::all_of(result.lines, &HotLine::whole_function);
  fmt::print("\nThe hottest {}{} ({} is {} in all{}):\n{:>8}   total\n",
             has_lines ? "lines" : "functions", result.runs.size() > 1 ? " of the last run" : "",
             printable(result.functions->metric), text.value(result.functions->total),
             result.lines.empty() ? "" : "; \"own\" includes calls into libraries",
             result.lines.empty() ? "self" : "own");
  std::size_t width = 0;
  for (const auto& [costs, place, code] : rows) width = std::max(width, place.size());
  for (const auto& [costs, place, code] : rows) {
    fmt::print("{:>8}{:>8}  {:{}}  {}\n", costs.self == 0 ? "" : text.percent(costs.self, true),
               text.percent(costs.total, true), place, std::min(width, kLongestCode), code);
  }
  if (!result.description.empty())
    fmt::print("{}: {}\n", printable(result.functions->metric), result.description);
}

void tell_problems(const Recorded& result) {
  for (const std::string& warning : result.warnings) tell_user("warning: ", warning);
  if (!result.error) return;
  tell_user("", *result.error);
  if (result.lacks_tool) tell_user("", "if it is installed, name its folder with --tools");
  if (!result.recording || result.recording->last_output.empty()) return;
  for (const std::string_view line : split(result.recording->last_output, '\n'))
    fmt::print(stderr, "  {}\n", line);
}

/// An editor in a browser leaves its terminals running when its window is closed. A process that
/// cannot be seen from here, as from outside its container, is not watched.
std::jthread hang_up_after(std::int32_t process) {
  if (process <= 0 || !platform::process_facts(process)) return {};
  return std::jthread([process](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    while (platform::process_facts(process)) {
      pause.wait_for(lock, stop, std::chrono::milliseconds(250), [] { return false; });
      if (stop.stop_requested()) return;
    }
    platform::hang_up();
  });
}

}  // namespace

int run_record(const Invocation& invocation) {
  using Streams = platform::ForegroundProgram::Streams;
  const RecordOptions& options = invocation.record;
  const auto say = [](const std::string& message) { tell_user("", message); };
  record::RecordRequest request{
      .subject = {.command = invocation.profiled_command,
                  .pid = options.pid,
                  .seconds = invocation.open.seconds,
                  .measure = options.measure,
                  .tools = invocation.open.tools,
                  .streams = invocation.json ? Streams::watched_as_errors : Streams::watched,
                  .say = say},
      .options = options,
      .output = invocation.output,
      .load = {.options = invocation.open, .limits = invocation.limits, .paths = invocation.paths}};
  request.rows = invocation.row_limit();
  const auto save = [&](const Recorded& result) {
    if (!options.result.empty()) record::write_file(options.result, serialize_json(result));
  };
  std::string subject = options.pid == 0 ? join(invocation.profiled_command, " ")
                                         : fmt::format("process {}", options.pid);
  // As in `-m pytest`, for which the profiler finds the interpreter.
  if (subject.starts_with('-')) subject = options.profiler + " " + subject;
  say(fmt::format("recording {}; Ctrl+C stops it, and a second one ends it by force", subject));
  Recorded result;
  try {
    const std::jthread watch = hang_up_after(options.end_with);
    result = record::record(std::move(request));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::cancelled) save({.error = error.what()});
    throw;
  }
  save(result);
  if (invocation.json) {
    fmt::print("{}\n", serialize_json(result));
  } else if (result.functions) {
    print_hottest(result);
  }
  std::fflush(stdout);
  tell_problems(result);
  if (result.runs.size() > 1) {
    tell_user(fmt::format("saved {} runs in ", result.runs.size()),
              short_path(std::filesystem::path(result.file).parent_path()));
  } else if (!result.file.empty()) {
    tell_user("saved ", short_path(result.file));
  }
  const int status = result.recording ? result.recording->status : 0;
  return status == 0 && result.error ? 1 : status;
}

}  // namespace emberline
