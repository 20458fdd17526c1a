#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/source/source_files.h"
#include "daemon/cli/report.h"
#include "daemon/export/export.h"
#include "daemon/inputs.h"
#include "daemon/log.h"
#include "daemon/native/disassembly.h"
#include "daemon/serve.h"
#include "daemon/source_text.h"

namespace emberline {
namespace {

constexpr int kBadInput = 1;
constexpr int kBadUsage = 2;

void tell(std::string_view kind, std::string_view message) {
  fmt::print(stderr, "emberline: {}{}\n", kind, printable(message));
}

bool is_terminal(int descriptor) {
  const char* term = std::getenv("TERM");
  return isatty(descriptor) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

bool wants_color(const Invocation& invocation) {
  if (invocation.color != Color::auto_) return invocation.color == Color::always;
  const char* refusal = std::getenv("NO_COLOR");
  return invocation.output.empty() && is_terminal(STDOUT_FILENO) &&
         (refusal == nullptr || *refusal == '\0');
}

/// On a terminal's standard error, once a load has taken long enough to wonder about.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (!shown_.empty()) std::fputs("\r\x1b[K", stderr);
  }

  void show(const std::string& message, double share) {
    constexpr auto kPatience = std::chrono::milliseconds(200);
    constexpr int kWidth = 30;
    if (!enabled_ || std::chrono::steady_clock::now() - started_ < kPatience) return;
    const std::string bar = fmt::format("\r[{:{}}] {:3.0f}% {}\x1b[K",
                                        std::string(static_cast<std::size_t>(share * kWidth), '#'),
                                        kWidth, share * 100, printable(message));
    if (bar != shown_) std::fputs((shown_ = bar).c_str(), stderr);
  }

 private:
  bool enabled_ = is_terminal(STDERR_FILENO);
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::string shown_;
};

OpenedInputs open_with_progress(const Invocation& invocation) {
  ProgressBar bar;
  return open_inputs(invocation.open, invocation.limits, {std::filesystem::current_path()},
                     std::bind_front(&ProgressBar::show, &bar), {});
}

ExportFormat export_format(const Invocation& invocation) {
  const auto format = invocation.format ? invocation.format : export_format_of(invocation.output);
  if (format) return *format;
  throw Error(ErrorKind::bad_argument,
              "export needs --format, or an --output whose ending tells it, such as flame.svg");
}

void run_report(const Invocation& invocation) {
  const bool exports = invocation.command == Command::export_;
  // Before a load that may take long.
  const ExportFormat format = exports ? export_format(invocation) : ExportFormat{};
  const OpenedInputs opened = open_with_progress(invocation);
  for (const std::filesystem::path& kept : opened.downloads) tell("saved ", kept.string());
  std::vector<std::filesystem::path> inputs = opened.request.sources;
  inputs.insert(inputs.end(), opened.request.base.begin(), opened.request.base.end());

  const std::vector<std::filesystem::path>& folders = opened.request.folders;
  const bool needs_files = invocation.view.only_my_code || invocation.command == Command::list;
  const SourceFiles files =
      needs_files ? find_sources(opened.loaded.profile->symbols, folders, invocation.paths)
                  : SourceFiles();
  const Analyzer analyzer(opened.loaded.profile);
  std::optional<Analysis> analysis;
  if (invocation.command != Command::info)
    analysis.emplace(analyzer, invocation.view, std::stop_token(), files.own_files());

  ReportJob job{invocation,           analyzer.profile(),     analysis ? &*analysis : nullptr,
                source_reader(files), opened.loaded.warnings, wants_color(invocation)};
  if (invocation.command == Command::disasm) {
    job.disassembly = disassemble_with_source(
        *analysis, {invocation.options.pattern, {}, invocation.intel_syntax}, opened.request,
        invocation.paths);
  }
  if (analysis) {
    const auto& more = job.disassembly ? job.disassembly->warnings : analysis->warnings();
    job.warnings.insert(job.warnings.end(), more.begin(), more.end());
  }
  for (const std::string& warning : job.warnings) tell("warning: ", warning);
  if (exports) {
    return export_view(*analysis, {format, invocation.options, invocation.output, inputs, folders,
                                   invocation.paths});
  }
  write_output(invocation.output, inputs, [&](const Sink& sink) {
    Output out(sink, {});
    write_report(job, out);
    out.flush();
  });
}

void run(const Invocation& invocation) {
  if (invocation.command == Command::help) return fmt::print("{}", kHelp);
  if (invocation.command == Command::version)
    return fmt::print("emberline {}\n", EMBERLINE_VERSION);
  if (invocation.command != Command::serve) return run_report(invocation);
  if (!log::set_level(invocation.log_level)) {
    throw bad_field("logLevel", "expected debug, info, warn, error or off");
  }
  serve(invocation.limits, invocation.cache_size);
}

/// Names the option where the message names a field of the protocol.
int fail(const Error& error) {
  std::string message = error.what();
  const std::string option = option_for(error.field());
  if (!option.empty() && message.starts_with(error.field())) {
    message.replace(0, error.field().size(), option);
  }
  tell("", message);
  if (error.kind() != ErrorKind::bad_argument) return kBadInput;
  if (error.field().empty()) fmt::print(stderr, "Run `emberline --help` for usage.\n");
  return kBadUsage;
}

}  // namespace
}  // namespace emberline

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace emberline;
  try {
    run(parse_invocation({argv + 1, argv + argc}));
    return 0;
  } catch (const Error& error) {
    return fail(error);
  } catch (const std::bad_alloc&) {
    tell("", "there is not enough memory");
  } catch (const std::exception& error) {
    tell("", error.what());
  }
  return kBadInput;
}
