#include "daemon/cli/brief_reports.h"

#include <algorithm>
#include <fstream>

#include "core/history/git.h"
#include "core/locate/file_search.h"
#include "core/platform/environment.h"
#include "daemon/briefs/briefs.h"
#include "protocol/codec.h"
#include "protocol/summary_methods.h"

namespace emberline {
namespace {

BriefContext context_of(const ReportJob& job) {
  return {*job.analysis,
          {job.code->recorded().folders(), job.invocation.paths, Toolchains::installed()},
          job.warnings,
          "a higher --node-count lists more"};
}

std::string text_or_markdown(const ReportJob& job, const Brief& brief) {
  return job.invocation.brief_format == BriefFormat::markdown ? brief.markdown() : brief.text();
}

template <class Report>
void write_as_json(const ReportJob& job, Report report, Output& out) {
  report.warnings = job.warnings;
  out.write(serialize_json(report) + "\n");
}

void write_for_github(const ReportJob& job, const Checked& checked, const Brief& brief,
                      Output& out) {
  const std::filesystem::path here = std::filesystem::current_path();
  const auto repository = Repository::around(here, job.invocation.open);
  out.write(
      github_annotations(*job.analysis, checked, {{repository ? repository->root() : here}, {}}));
  const std::filesystem::path summary = platform::variable("GITHUB_STEP_SUMMARY");
  if (!summary.empty() &&
      !(std::ofstream(summary, std::ios::app) << brief.markdown() << std::flush))
    throw bad_input("the job summary cannot be written to " + summary.string());
}

}  // namespace

void require_whole_runs(const LoadedInputs& opened) {
  const auto incomplete =
      std::ranges::find(opened.warnings, Warning::Kind::incomplete, &Warning::kind);
  if (incomplete != opened.warnings.end())
    throw bad_input("a check needs every run whole: " + incomplete->text);
  if (!opened.failed_runs.empty()) {
    throw bad_input("a check needs every run whole, but " + opened.failed_runs.front() +
                    " is empty, or its program failed");
  }
}

void write_summary(const ReportJob& job, Output& out) {
  const Overview found = overview(*job.analysis, {}, *job.code, job.invocation.row_limit());
  const Brief brief = overview_brief(context_of(job), found);
  if (job.invocation.json) return write_as_json(job, WrittenOverview{found, brief.markdown()}, out);
  out.write(text_or_markdown(job, brief));
}

bool write_check(const ReportJob& job, Output& out) {
  const Checked checked = check_for_regressions(*job.analysis, *job.code, job.invocation.budgets);
  if (job.invocation.json) {
    write_as_json(job, checked, out);
  } else {
    const Brief brief = gate_brief(context_of(job), checked, job.invocation.row_limit());
    if (job.invocation.brief_format == BriefFormat::github)
      write_for_github(job, checked, brief, out);
    out.write(text_or_markdown(job, brief));
  }
  return checked.regressed;
}

}  // namespace emberline
