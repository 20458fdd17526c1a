#include "daemon/record/outcome.h"

#include <map>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/model/times.h"
#include "core/reports/code/cells.h"
#include "daemon/record/runtime.h"

namespace emberline::record {
namespace {

/// Sums the times of the programs that reported by themselves, and takes the first failure. If none
/// did, the command itself was the program.
ProgramEnding programs_ending(const Session& session) {
  const platform::Ending& command = session.ending;
  const std::vector<std::filesystem::path> files = files_in(session.work() / "endings");
  ProgramEnding all{command.status, command.signal};
  for (const std::filesystem::path& file : files) {
    const auto one = from_json<ProgramEnding>(read_json_object(file));
    all.wall_nanos += one.wall_nanos;
    all.cpu_nanos += one.cpu_nanos;
    if (all.status == 0) all.status = one.status;
    if (all.signal.empty()) all.signal = one.signal;
  }
  if (!files.empty()) return all;
  all.wall_nanos = session.wall_time.count();
  if (session.seconds > 0)
    all.wall_nanos = std::min(all.wall_nanos, checked_round(session.seconds * 1e9));
  all.cpu_nanos = session.pid == 0 ? command.cpu_time.count() : 0;
  return all;
}

std::string time_text(double nanos) {
  return CostText({.unit = "nanoseconds"}, {}).value(checked_round(nanos));
}

/// A native profiler sees only the inside of an interpreter, and none of the code that it runs.
std::string_view dominant_runtime(const Profile& profile) {
  const Threads threads(profile);
  std::map<std::string_view, std::size_t> samples;
  std::vector<std::string_view> runtimes;
  runtimes.reserve(threads.all.size());
  for (const Thread& thread : threads.all)
    runtimes.push_back(runtime_of_program(split(thread.process, ' ').front()));
  for (const LabelSetId set : profile.samples.labels) ++samples[runtimes[threads.of[set]]];
  for (const auto& [runtime, count] : samples) {
    if (count > profile.samples.size() / 2) return runtime;
  }
  return {};
}

}  // namespace

Recording outcome_of(const ProfiledRun& run) {
  const Session& session = *run.session;
  const ProgramEnding ending = programs_ending(session);
  Recording outcome{.command = session.repeat,
                    .profiler = std::string(run.profiler->name),
                    .interrupted = session.ending.interrupted,
                    .wall_nanos = ending.wall_nanos};
  // When attached, the status is the profiler's own.
  if (session.pid != 0 || outcome.interrupted) return outcome;
  outcome.status = ending.status;
  outcome.signal = ending.signal;
  outcome.failed = ending.status != 0;
  if (outcome.failed) outcome.last_output = last_lines(session.ending.last_output);
  return outcome;
}

Words coverage_notes(const ProfiledRun& run, const Recording& outcome, const Analysis& analysis) {
  // Every program spends a moment starting, which its profiler may not see.
  constexpr double kHarmlessNanos = 0.5e9;
  constexpr double kEnough = 0.6;
  // Ten samples of the slowest samplers.
  constexpr double kLeastNanos = 0.1e9;
  Words notes;
  const std::string_view runtime =
      run.profiler->runtime == "native" ? dominant_runtime(analysis.profile()) : "";
  if (!runtime.empty()) {
    notes.push_back(fmt::format(
        "most samples are inside {0}, whose own code {1} cannot name; record with `--profiler={0}`",
        runtime, outcome.profiler));
  }
  if (run.profiler->measure != Measure::cpu) return notes;
  const double step = step_nanos(analysis.metric());
  const auto wall = static_cast<double>(outcome.wall_nanos);
  // A metric such as cycles is no time, but then the CPU time is what was sampled.
  const double covered = step > 0
                             ? static_cast<double>(analysis.total()) * analysis.kept_share() * step
                             : static_cast<double>(programs_ending(*run.session).cpu_nanos);
  const bool is_about_time =
      step > 0 || run.profiler->runtime == "native" || run.profiler->runtime == "julia";
  if (is_about_time && covered > 0 && covered < kEnough * wall && wall - covered > kHarmlessNanos) {
    notes.push_back(fmt::format(
        "the profile covers {} of a run of {} ({:.0f}%); for the rest the program was waiting, had "
        "no free core, or ran code that {} does not sample",
        time_text(covered), time_text(wall), 100 * covered / wall, outcome.profiler));
  } else if (step > 0 && covered < kLeastNanos) {
    notes.push_back(fmt::format(
        "the profile holds only {}, which is too little to rank lines; give the program more work",
        time_text(covered)));
  }
  return notes;
}

std::string why_no_samples(const Recording& outcome, const std::string& fault) {
  if (outcome.failed) {
    return how_it_failed(outcome) + " before anything was recorded" +
           (outcome.last_output.empty() ? "" : "; its last output was:");
  }
  std::string why = fmt::format("{} recorded nothing in a run of {}", outcome.profiler,
                                time_text(static_cast<double>(outcome.wall_nanos)));
  if (!outcome.notes.empty()) return why + "; " + join(outcome.notes, "; ");
  if (!fault.empty()) return why + "; " + fault;
  return why + "; the program may have been too brief, only waited, or needs another `--profiler`";
}

}  // namespace emberline::record
