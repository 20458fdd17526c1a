#include "daemon/cli/run.h"

#include <cstdio>

#include <fmt/format.h>

#include "core/io/pending_file.h"
#include "core/locate/source_files.h"
#include "core/platform/signals.h"
#include "core/reports/code/leaks.h"
#include "core/reports/code/version_notes.h"
#include "core/reports/function_search.h"
#include "core/reports/idle_time.h"
#include "daemon/cli/brief_reports.h"
#include "daemon/cli/help.h"
#include "daemon/cli/option_values.h"
#include "daemon/cli/options.h"
#include "daemon/cli/record_command.h"
#include "daemon/cli/report.h"
#include "daemon/cli/serve.h"
#include "daemon/cli/terminal.h"
#include "daemon/operations/disassemble.h"
#include "daemon/operations/export.h"
#include "daemon/operations/open.h"
#include "daemon/operations/output.h"
#include "daemon/operations/source_code.h"
#include "daemon/record/part_runner.h"

namespace emberline {
namespace {

constexpr int kBadInput = 1;
constexpr int kBadUsage = 2;
constexpr int kRegression = 3;
/// What a shell reports for a program that SIGPIPE ended.
constexpr int kBrokenPipe = 141;

LoadedInputs open_with_progress(const Invocation& invocation) {
  ProgressBar bar;
  return open_inputs(invocation.open, invocation.limits, {std::filesystem::current_path()},
                     invocation.paths, std::bind_front(&ProgressBar::show, &bar), {});
}

/// The format to export in. It is absent if the command is not `export`.
std::optional<ExportFormat> export_format(const Invocation& invocation) {
  if (invocation.command != Command::export_) return std::nullopt;
  const auto format = invocation.format ? invocation.format : export_format_of(invocation.output);
  if (format) return format;
  throw bad_usage("export needs --format, or an --output whose ending tells it, such as flame.svg");
}

/// pprof's default rows are names, which several functions may share.
std::vector<std::string> warn_of_namesakes(const Analysis& analysis) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> warnings = describe_namesakes(analysis);
  if (warnings.empty()) return warnings;
  const std::size_t more = warnings.size() - std::min(warnings.size(), kMostNamed);
  warnings.resize(warnings.size() - more);
  if (more > 0) warnings.back() += fmt::format(", and {} more rows merge functions", more);
  warnings.back() += "; --lines and `emberline summary` tell them apart";
  return warnings;
}

/// Returns the exit status.
int run_report(const Invocation& invocation) {
  // A mistake in the format is found before the load, which may take long.
  const std::optional<ExportFormat> format = export_format(invocation);
  const LoadedInputs opened = open_with_progress(invocation);
  for (const std::filesystem::path& kept : opened.downloads) tell_user("saved ", kept.string());
  if (invocation.command == Command::check) require_whole_runs(opened);

  const bool is_brief =
      invocation.command == Command::summary || invocation.command == Command::check;
  const std::vector<std::filesystem::path>& folders = opened.request.folders;
  const bool compares_lines = opened.profile->is_comparison() &&
                              invocation.command != Command::list && !is_brief &&
                              invocation.view.granularity >= Granularity::lines;
  std::optional<RecordedCode> recorded;
  std::optional<CurrentCode> code;
  if (invocation.view.only_my_code || is_brief || invocation.command == Command::list ||
      invocation.command == Command::leaks || format == ExportFormat::weblist || compares_lines) {
    const RecordedCode::Request request = source_request(opened, folders, invocation.paths);
    recorded.emplace(request, find_sources(opened.profile->symbols, folders, request.paths));
    // A revision that is mistyped must be an error, and not a note in the listing.
    recorded->with_hashes(opened.versions, {});
    code.emplace(*recorded, CurrentCode::Options{}, std::stop_token());
  }
  const Analyzer analyzer(opened.profile);
  std::optional<Analysis> analysis;
  const View view =
      invocation.command == Command::leaks ? over_whole_run(invocation.view) : invocation.view;
  const OwnFiles own_files = view.only_my_code ? recorded->own_files({}) : OwnFiles{};
  if (invocation.command != Command::info)
    analysis.emplace(analyzer, view, std::stop_token(), own_files);
  if (analysis && view.drop_idle)
    tell_user("", describe_idle_time(idle_time({analyzer, with_idle_time(view), {}, own_files})));

  ReportJob job{invocation,
                analyzer.profile(),
                analysis ? &*analysis : nullptr,
                code ? &*code : nullptr,
                texts_of(opened.warnings),
                wants_color(invocation)};
  if (invocation.command == Command::disasm) {
    job.disassembly = disassemble_with_source(
        *analysis, {invocation.options.pattern, {}, invocation.intel_syntax}, opened.request,
        invocation.paths);
  }
  if (analysis) {
    const auto& more = job.disassembly ? job.disassembly->warnings : analysis->warnings();
    job.warnings.insert(job.warnings.end(), more.begin(), more.end());
  }
  if (compares_lines && format != ExportFormat::weblist) {
    if (auto warning = warn_of_moved_lines(*code, {})) job.warnings.push_back(std::move(*warning));
  }
  // A brief has its warnings in it.
  if (!is_brief || invocation.json || !is_standard_output(invocation.output)) {
    for (const std::string& warning : job.warnings) tell_user("warning: ", warning);
  }
  if (format) {
    export_view(*analysis, {*format, invocation.options, invocation.output, opened.request.inputs(),
                            folders, invocation.paths, job.code});
    return 0;
  }
  const std::vector<std::string> namesakes = invocation.command == Command::top
                                                 ? warn_of_namesakes(*analysis)
                                                 : std::vector<std::string>();
  job.warnings.insert(job.warnings.end(), namesakes.begin(), namesakes.end());
  bool has_regressed = false;
  write_output(invocation.output, opened.request.inputs(), [&](const Sink& sink) {
    Output out(sink, {});
    if (invocation.command == Command::check) {
      has_regressed = write_check(job, out);
    } else {
      is_brief ? write_summary(job, out) : write_report(job, out);
    }
    out.flush();
  });
  // Before the table, these would have scrolled out of sight.
  for (const std::string& warning : namesakes) tell_user("note: ", warning);
  return has_regressed ? kRegression : 0;
}

/// Returns the exit status.
int run_invocation(const Invocation& invocation) {
  if (invocation.command == Command::help || invocation.command == Command::version) {
    fmt::print("{}", invocation.command == Command::help ? help_text()
                                                         : "emberline " EMBERLINE_VERSION "\n");
    return 0;
  }
  if (invocation.command == Command::serve || invocation.command == Command::mcp) serve(invocation);
  platform::on_termination_request([](int signal) {
    PendingFile::abandon_all();
    record::ScratchFolder::abandon_all();
    platform::end_by_signal(signal);
  });
  if (invocation.command == Command::record) return run_record(invocation);
  return run_report(invocation);
}

/// Prints the error after the option that it is about, and returns the exit status.
int report_error(const Error& error) {
  // The reader has closed the pipe because it has all that it wants, as `head` does.
  if (error.kind() == ErrorKind::cancelled) return kBrokenPipe;
  const std::string option = option_for(error.field());
  tell_user(option.empty() ? "" : option + ": ", error.what());
  if (error.kind() != ErrorKind::bad_argument) return kBadInput;
  if (error.field().empty()) std::fputs("Run `emberline --help` for usage.\n", stderr);
  return kBadUsage;
}

}  // namespace

int run_command_line(const std::vector<std::string>& arguments) {
  platform::prepare_process();
  try {
    if (!arguments.empty() && arguments.front() == record::kPartRunner)
      return record::run_part({arguments.begin() + 1, arguments.end()});
    return run_invocation(parse_invocation(arguments));
  } catch (const Error& error) {
    return report_error(error);
  } catch (const std::bad_alloc&) {
    tell_user("", "there is not enough memory");
  } catch (const std::exception& error) {
    tell_user("", error.what());
  }
  return kBadInput;
}

}  // namespace emberline
