#include "daemon/record/record.h"

#include <ranges>

#include <fmt/format.h>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/history/git.h"
#include "core/io/pending_file.h"
#include "core/model/metric_names.h"
#include "core/reports/top.h"
#include "core/writers/writers.h"
#include "daemon/editor/annotations.h"
#include "daemon/operations/source_code.h"
#include "daemon/record/outcome.h"
#include "daemon/record/parts.h"
#include "daemon/record/runtime.h"
#include "daemon/record/store.h"

namespace emberline::record {
namespace {

namespace fs = std::filesystem;

/// Leaves out what is not the program's work: our hooks and, in CPU time, V8's samples of an idle
/// thread.
View without_own_samples(const ProfiledRun& run) {
  // A filter would also drop the samples that have no stack, which other runtimes have.
  const std::string_view runtime = run.profiler->runtime;
  if (runtime != "node" && runtime != "python" && runtime != "julia")
    return {.native_frames = true};
  const std::string hooks =
      Regex::escape(run.session->work().filename().string()) + R"([/\\]hooks)";
  const char* const idle = run.profiler->measure == Measure::waiting ? "" : R"(|^\(idle\)$)";
  return {.ignore = fmt::format(R"({}.*\.(py|jl)$|^emberlineOwn{})", hooks, idle),
          .hide = hooks,
          .native_frames = true};
}

/// Makes the metric that was asked for the default. Wall time is called `wall`, whichever profiler
/// recorded it and in however many parts.
void show_measure(Profile& profile, const Profiler& profiler) {
  const auto find = [&](std::string_view name) {
    return std::ranges::find(profile.metrics, name, &Metric::name);
  };
  std::vector<std::string_view> wanted;
  if (profiler.measure == Measure::memory && profiler.runtime == "java")
    wanted = {"inuse_space", "inuse_objects"};
  if (profiler.measure == Measure::waiting) {
    wanted = {"wall"};
    if (find("time") != profile.metrics.end()) find("time")->name = "wall";
    std::vector<std::size_t> parts;
    for (const TimeKind kind : {TimeKind::running, TimeKind::waiting}) {
      if (const auto metric = find_time_metric(profile, kind)) parts.push_back(*metric);
    }
    if (find("wall") == profile.metrics.end() && !parts.empty())
      add_sum_of_times(profile.metrics, profile.samples, "wall", parts);
  }
  for (const std::string_view name : wanted | std::views::reverse) {
    if (find(name) != profile.metrics.end()) profile.metadata.default_metric = name;
  }
}

class Recorder {
 public:
  explicit Recorder(RecordRequest request) : request_(std::move(request)) {
    result_.folder = fs::current_path().string();
    request_.load.folders = {fs::current_path()};
    if (const auto repository = Repository::around(fs::current_path(), request_.load.options)) {
      request_.load.folders = {repository->root()};
      try {
        commit_ = ObjectReader(*repository, {}).commit("HEAD");
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
        // Git refuses another user's repository, and the recording then has no commit.
      }
    }
  }

  Recorded run() && {
    try {
      prepare_output();
      record_runs();
    } catch (const Unavailable& obstacle) {
      result_.error = obstacle.what();
      result_.lacks_tool = obstacle.lacks_tool();
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::bad_argument || error.kind() == ErrorKind::cancelled) throw;
      result_.error = error.what();
    }
    return std::move(result_);
  }

 private:
  void prepare_output() {
    if (!request_.output.empty()) {
      if (request_.options.repeat > 1) return prepare_folder_of_runs();
      if (fs::is_directory(request_.output)) throw bad_field("output", "name a file, not a folder");
      return;
    }
    const RecordOptions& options = request_.options;
    const Words& command = request_.subject.command;
    run_folder_.emplace(
        make_run_folder(options.recordings.empty() ? usual_store() : fs::path(options.recordings)));
    request_.subject.keep_programs_in = run_folder_->path();
    name_ = !options.name.empty() ? options.name
            : command.empty()     ? fmt::format("process {}", options.pid)
                                  : name_of_command(command);
  }

  /// A check takes every file of a folder for a run, so no other may be left among them.
  void prepare_folder_of_runs() const {
    std::error_code error;
    fs::create_directories(request_.output, error);
    if (error) throw bad_field("output", "with --repeat, name a folder: " + error.message());
    for (const fs::path& file : files_in(request_.output)) {
      bool is_replaced = file.filename().string().starts_with('.');
      for (std::uint32_t run = 1; run <= request_.options.repeat; ++run)
        is_replaced |= file == file_of_run(run);
      if (!is_replaced)
        throw bad_field("output", "the folder for the runs holds another file, " + file.string());
    }
  }

  fs::path file_of_run(std::uint32_t run) const {
    const bool is_repeated = request_.options.repeat > 1;
    if (run_folder_) return run_folder_->path() / recording_file_name(name_, is_repeated ? run : 0);
    return is_repeated ? request_.output / fmt::format("run-{:02}.pb.gz", run) : request_.output;
  }

  /// A run that fails or is stopped is the last.
  void record_runs() {
    const std::uint32_t count = request_.options.repeat;
    for (std::uint32_t run = 1; run <= count; ++run) {
      if (count > 1) request_.subject.say(fmt::format("run {} of {}", run, count));
      const fs::path output = file_of_run(run);
      // This fails at once if the file cannot be written, and not after a long run.
      PendingFile(output).write("");
      const auto started = std::chrono::system_clock::now();
      const ProfiledRun profiled = run_profiler(request_.subject, request_.options.profiler);
      // Beside whole runs, a part of one would pass for a faster one.
      if (run > 1 && profiled.session->ending.interrupted) return;
      const Recording& outcome = save(profiled, started, output);
      std::error_code absent;
      for (std::uint32_t stale = 2; run == 1 && !run_folder_ && stale <= count; ++stale)
        fs::remove(file_of_run(stale), absent);
      describe_saved();
      if (outcome.failed || outcome.interrupted) return;
      // This command fixes the iterations of a Go benchmark, so that all runs do the same work.
      if (!outcome.command.empty()) request_.subject.command = outcome.command;
    }
  }

  const Recording& save(const ProfiledRun& run, std::chrono::system_clock::time_point started,
                        const fs::path& output) {
    Session& session = *run.session;
    Recording& outcome = result_.recording.emplace(outcome_of(run));
    std::optional<Profile> profile;
    std::string fault;
    try {
      request_.load.options.tools = request_.subject.tools;
      profile = gather_parts(session, run.profiler->runtime, request_.load);
    } catch (const Error& error) {
      fault = error.what();
    }
    outcome.notes = session.notes;
    if (!profile) throw bad_input(why_no_samples(outcome, fault));

    show_measure(*profile, *run.profiler);
    Metadata& metadata = profile->metadata;
    metadata.time_nanos = std::chrono::nanoseconds(started.time_since_epoch()).count();
    // perf takes a good while to start and to finish, and `dotnet run` to build. Both profilers
    // know how long the program itself ran.
    const bool knows_duration = metadata.format == "perf.data" || run.profiler->runtime == "dotnet";
    if (knows_duration && metadata.duration_nanos > 0 && session.pid == 0)
      outcome.wall_nanos = metadata.duration_nanos;
    metadata.duration_nanos = outcome.wall_nanos;
    if (commit_) metadata.comments.push_back("Git commit: " + commit_->id);
    const Analyzer analyzer(std::make_shared<const Profile>(std::move(*profile)));
    const Analysis analysis(analyzer, without_own_samples(run));
    if (top(analysis, {.limit = 1}).rows.empty()) throw bad_input(why_no_samples(outcome, ""));
    // A tab shows only the first note. That another profiler had to stand in matters more than how
    // much of the run the samples cover.
    outcome.notes = outcome.notes + coverage_notes(run, outcome, analysis);

    PendingFile file(output);
    write_recording(analysis, outcome, [&](std::string_view bytes) { file.write(bytes); });
    file.commit();
    result_.file = result_.runs.emplace_back(fs::absolute(output).string());
    if (run_folder_) {
      run_folder_->keep();
      prune_store(run_folder_->path().parent_path());
    }
    return outcome;
  }

  /// Opens the recording as any client would. That also keeps the texts of its source files.
  void describe_saved() {
    LoadRequest load = request_.load;
    load.sources = {result_.file};
    LoadedInputs opened = load_inputs(load, {});
    opened.versions.just_recorded = true;
    const std::string prefix = fs::path(result_.file).filename().string() + ": ";
    result_.warnings.clear();
    for (const std::string& text : texts_of(opened.warnings))
      result_.warnings.push_back(text.substr(text.starts_with(prefix) ? prefix.size() : 0));

    const RecordedCode recorded(source_request(opened, load.folders, load.paths),
                                find_sources(opened.profile->symbols, load.folders, load.paths));
    recorded.keep_own_texts();
    const Analyzer analyzer(opened.profile);
    const Analysis analysis(analyzer, {});
    CurrentCode code(recorded, {}, {});
    result_.lines = hottest_lines(LineView(analysis, {}), code, request_.rows).lines;
    if (result_.lines.empty()) warn_of_namesakes(recorded);
    warn_of_other_versions(recorded, code);
    result_.functions = top(analysis, {.limit = request_.rows});
    result_.description =
        meaning_of(analysis.metric(), opened.profile->metadata.format).description;
  }

  /// Only the files that were needed for the hottest lines have been judged.
  void warn_of_other_versions(const RecordedCode& recorded, CurrentCode& code) {
    constexpr int kMostNamed = 3;
    int named = 0;
    for (const StringId path : recorded.files().own_files()) {
      const RecordedFile* const ran = recorded.find_known(Run::main, path);
      const PlacedFile* const now = ran != nullptr ? code.file_of_path(Run::main, path) : nullptr;
      if (now == nullptr) continue;
      const bool is_lost = ran->fit.verdict == Fit::Verdict::contradicted;
      if (!is_lost && !now->origin(Run::main, path)->differs) continue;
      result_.warnings.push_back(fmt::format(
          "{} is not the text that ran, as when it is edited after the build; {}",
          quoted_excerpt(now->path.filename().string()),
          is_lost ? "its costs are marked ≈ or left out" : "its costs have followed their lines"));
      if (++named == kMostNamed) return;
    }
  }

  void warn_of_namesakes(const RecordedCode& recorded) {
    const Symbols& symbols = recorded.profile().symbols;
    for (const Frame& frame : symbols.frames) {
      const Resolution& found = recorded.files().resolution(frame.file);
      if (!found.may_be_own || found.candidates.size() < 2) continue;
      result_.warnings.push_back(
          fmt::format("{} could be any of {} files here, so it has no lines; name its folder with "
                      "`--source-path`",
                      quoted_excerpt(symbols.strings[frame.file]), found.candidates.size()));
      return;
    }
  }

  RecordRequest request_;
  std::string name_;
  std::optional<Commit> commit_;
  std::optional<ScratchFolder> run_folder_;
  Recorded result_;
};

}  // namespace

Recorded record(RecordRequest request) { return Recorder(std::move(request)).run(); }

RunningProcesses running_processes() {
  RunningProcesses running;
  for (const std::int32_t id : platform::process_ids()) {
    const auto facts = platform::process_facts(id);
    if (!facts || facts->program.empty() || id == platform::own_process_id()) continue;
    const std::string_view runtime = runtime_of_process(*facts);
    if (!can_attach_to(runtime)) continue;
    running.processes.push_back(
        {id, facts->program.string(), facts->command, std::string(runtime)});
  }
  return running;
}

}  // namespace emberline::record
