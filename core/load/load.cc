#include "core/load/load.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/fingerprint.h"
#include "core/io/text_file.h"
#include "core/load/combine.h"
#include "core/load/doubts.h"
#include "core/load/drop_frames.h"
#include "core/load/series.h"
#include "core/locate/source_files.h"
#include "core/model/metrics.h"
#include "core/native/symbolize.h"
#include "core/platform/thread.h"
#include "core/readers/apple/apple.h"
#include "core/readers/formats.h"
#include "core/readers/near_misses.h"
#include "core/readers/perf/perf_data.h"

namespace emberline {
namespace {

/// One input and the result of reading it: either `profile` or `failure` is set afterwards.
struct InputState {
  std::filesystem::path path;
  std::optional<Profile> profile;
  MemoryClaim memory;
  std::optional<Error> failure;
  /// Whether `failure` ends the whole load. Other failures only leave this input out.
  bool fails_load = false;
  Warnings warnings;
  std::string fingerprint;
  bool depends_on_paths = false;

  bool is_stdin() const { return path == "-"; }
  std::string name() const { return is_stdin() ? "standard input" : path.string(); }
};

/// Reports the mean of the inputs' progress, whatever their sizes. It is thread-safe.
class Progress {
 public:
  Progress(const LoadRequest& request, std::size_t inputs)
      : report_(request.progress), fractions_(inputs) {}

  void set(std::size_t input, std::uint64_t done, std::uint64_t size) {
    if (!report_ || size == 0) return;
    const std::scoped_lock lock(mutex_);
    fractions_[input] = std::min(1.0, static_cast<double>(done) / static_cast<double>(size));
    report_(std::accumulate(fractions_.begin(), fractions_.end(), 0.0) /
            static_cast<double>(fractions_.size()));
  }

 private:
  std::function<void(double)> report_;
  std::mutex mutex_;
  std::vector<double> fractions_;
};

/// Reads one input. It runs on a worker thread, so errors are stored in `input` and not thrown.
void read_one(InputState& input, const ByteProgress& progress, const LoadRequest& request,
              const std::stop_token& stop) {
  const auto fail = [&](ErrorKind kind, const std::string& why) {
    input.profile.reset();
    input.failure = Error(kind, input.name() + ": " + why);
  };
  const FileFinder finder = [&](const std::vector<std::string>& recorded) {
    input.depends_on_paths = true;
    return find_files(recorded, request.folders, request.paths, stop);
  };
  const auto read_stream = [&](StreamPtr stream, const std::filesystem::path& path) {
    return read_profile(std::move(stream), path, input.warnings, request.limits, stop, finder,
                        {request.options, {}, request.folders});
  };
  const auto read = [&] {
    if (input.is_stdin()) return read_stream(open_stdin(), {});
    if (const std::string_view why = near_miss_folder(input.path); !why.empty())
      throw bad_input(std::string(why));
    // These two are not in the table of formats, because only their own tools can open them.
    if (is_instruments_bundle(input.path))
      return read_stream(export_instruments_bundle(input.path, request.options, stop), {});
    if (is_perf_data(input.path)) {
      return read_perf_data(input.path, request.options, request.limits, input.warnings, stop);
    }
    return read_stream(
        first_bytes(open_file(input.path, progress), request.read_limit.value_or(UINT64_MAX)),
        input.path);
  };
  try {
    // Texts are kept by this, and a part of a profile has too little evidence to choose them.
    if (!input.is_stdin() && !request.read_limit) input.fingerprint = fingerprint_of(input.path);
    input.profile = read();
    doubt_cpu_time(*input.profile, input.warnings);
    input.memory.resize(input.profile->bytes());
  } catch (const OverMemoryLimit& error) {
    fail(error.kind(), error.what());
    input.fails_load = true;
  } catch (const Error& error) {
    fail(error.kind(), error.what());
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::over_limit, "there is not enough memory to load it");
  } catch (const std::exception& error) {
    fail(ErrorKind::bad_input, std::string("reading it failed: ") + error.what());
  }
}

/// Reads all inputs, on up to one thread per core. Results are in the order of `request.inputs()`.
std::vector<InputState> read_all(const LoadRequest& request, const std::stop_token& stop) {
  std::vector<InputState> inputs;
  for (const auto& path : request.inputs()) {
    inputs.push_back({.path = path, .memory = MemoryClaim(request.limits)});
  }
  Progress progress(request, inputs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < inputs.size(); i = next++) {
      read_one(inputs[i], std::bind_front(&Progress::set, &progress, i), request, stop);
      if (inputs[i].fails_load) next = inputs.size();
    }
  };
  {
    const auto threads = std::min<std::size_t>(inputs.size(), std::thread::hardware_concurrency());
    std::list<platform::Thread> helpers;
    while (helpers.size() + 1 < threads) helpers.emplace_back(work);
    work();
  }
  throw_if_stopped(stop);
  for (const InputState& input : inputs) {
    if (input.fails_load) throw Error(*input.failure);
  }
  return inputs;
}

/// Runs of one program have the same source, so the texts that were kept for the first serve all.
RunFacts facts_of(std::span<const InputState> side, const LoadOptions& options) {
  RunFacts facts;
  std::string fingerprints;
  bool has_all = true;
  for (const InputState& input : side) {
    if (!input.profile) continue;
    const Metadata& metadata = input.profile->metadata;
    const auto written =
        stamp_of(input.path).value_or(FileStamp{std::chrono::system_clock::now()}).modified;
    const std::int64_t seconds = metadata.time_nanos > 0
                                     ? metadata.time_nanos / 1'000'000'000
                                     : std::chrono::system_clock::to_time_t(written);
    facts.recorded_at = std::max(facts.recorded_at, seconds);
    facts.comments.insert(facts.comments.end(), metadata.comments.begin(), metadata.comments.end());
    add_checksums(facts.source_checksums, metadata.source_checksums);
    if (fingerprints.empty() || !options.as_runs) fingerprints += input.fingerprint;
    has_all &= !input.fingerprint.empty();
  }
  if (has_all) facts.fingerprint = checksum_of(fingerprints);
  return facts;
}

bool is_failed_run(const Profile& profile) {
  const std::optional<Recording>& recording = profile.metadata.recording;
  return profile.samples.size() == 0 || (recording && recording->failed);
}

/// Takes the profiles of one side of a comparison, and puts each input's name in front of its
/// warnings. An input that failed is left out with a warning. If all failed, throws the first
/// error.
std::vector<NamedProfile> usable_profiles(std::span<InputState> side,
                                          std::vector<Warning>& warnings) {
  std::vector<NamedProfile> profiles;
  for (InputState& input : side) {
    if (input.failure) {
      warnings.push_back(left_out(*input.failure));
      continue;
    }
    const std::string name(base_name(input.name()));
    for (const auto& [kind, text] : input.warnings.list()) {
      warnings.push_back({kind, std::string(name).append(": ").append(text)});
    }
    profiles.push_back({name, std::move(*input.profile), std::move(input.memory)});
  }
  if (profiles.empty() && !side.empty()) throw Error(*side.front().failure);
  return profiles;
}

/// Runs of one program give the same notes with other figures, and the first stands for all.
void merge_notes_of_runs(std::span<InputState> inputs) {
  std::set<std::string> known;
  for (InputState& input : inputs) {
    Warnings kept;
    for (auto& [kind, text] : input.warnings.list()) {
      std::string words = text;
      std::erase_if(words, [](char c) { return c >= '0' && c <= '9'; });
      if (kind == Warning::Kind::incomplete) {
        kept.incomplete(std::move(text));
      } else if (known.insert(words).second || (input.profile && is_failed_run(*input.profile))) {
        kept.note(std::move(text));
      }
    }
    input.warnings = std::move(kept);
  }
}

/// `profiles` are those of the `inputs` that could be read.
std::vector<SnapshotInput> as_snapshots(std::vector<NamedProfile> profiles,
                                        const std::vector<InputState>& inputs) {
  std::vector<SnapshotInput> snapshots;
  for (const InputState& input : inputs) {
    if (input.failure) continue;
    snapshots.push_back({std::move(profiles[snapshots.size()]),
                         stamp_of(input.path).value_or(FileStamp{}).modified});
  }
  return snapshots;
}

/// Picks another default metric if the default is 0 in every sample. For example, a benchmark's
/// heap profile defaults to `inuse_space` but has freed everything. The last nonzero metric with
/// the same unit is chosen, or else the last nonzero metric.
void avoid_empty_default(Profile& profile, Warnings& warnings) {
  const auto is_empty = [&](std::size_t m) {
    const auto zero = [](std::int64_t value) { return value == 0; };
    return std::ranges::all_of(profile.samples.values[m], zero) &&
           (!profile.is_comparison() || std::ranges::all_of(profile.samples.before[m], zero));
  };
  const std::size_t usual = default_metric(profile);
  if (!is_empty(usual)) return;
  std::optional<std::size_t> best;
  const auto same_unit = [&](std::size_t m) {
    return profile.metrics[m].unit == profile.metrics[usual].unit;
  };
  for (std::size_t m = 0; m < profile.metrics.size(); ++m) {
    if (!is_empty(m) && (!best || same_unit(m) || !same_unit(*best))) best = m;
  }
  if (!best) return warnings.note("the profile has no samples with a cost");
  profile.metadata.default_metric = profile.metrics[*best].name;
  warnings.note("the default metric " + profile.metrics[usual].name + " is 0 everywhere, so " +
                profile.metrics[*best].name + " is the default instead");
}

}  // namespace

std::vector<std::filesystem::path> LoadRequest::inputs() const {
  std::vector<std::filesystem::path> all = sources;
  all.insert(all.end(), base.begin(), base.end());
  return all;
}

Warning left_out(const Error& failure) {
  return {Warning::Kind::incomplete, std::string("left out ") + failure.what()};
}

Loaded load(LoadRequest request, const std::stop_token& stop) {
  // All inputs of this load count against one memory limit.
  request.limits.memory_in_use = std::make_shared<std::atomic<std::uint64_t>>();
  if (request.sources.empty()) throw bad_field("sources", "name at least one profile");
  if (request.options.normalize && request.base.empty()) {
    throw bad_field("normalize", "normalizing needs a baseline profile to scale to");
  }
  if (request.options.series && !request.base.empty())
    throw bad_field("series", "a series of snapshots cannot be compared with a baseline");
  if (request.options.as_runs && request.options.series)
    throw bad_field("asRuns", "the snapshots of a series are of one run");
  if (request.options.as_runs && request.options.base_mode == BaseMode::subtract)
    throw bad_field("asRuns", "runs are compared with a baseline, which cannot be subtracted");
  if (!(request.options.tool_timeout > 0))
    throw bad_field("toolTimeout", "the timeout for tools must be above 0 seconds");
  std::vector<InputState> inputs = read_all(request, stop);
  Loaded loaded{.depends_on_paths = std::ranges::any_of(inputs, &InputState::depends_on_paths)};
  const RunFacts& main = loaded.runs[Run::main] =
      facts_of(std::span(inputs).first(request.sources.size()), request.options);
  if (!request.base.empty()) {
    loaded.runs[Run::baseline] =
        facts_of(std::span(inputs).subspan(request.sources.size()), request.options);
  } else if (!main.fingerprint.empty()) {
    // The input may be a comparison by itself.
    loaded.runs[Run::baseline] = {checksum_of(main.fingerprint + " baseline"), main.recorded_at};
  }
  for (const InputState& input : inputs) {
    if (input.profile && is_failed_run(*input.profile)) loaded.failed_runs.push_back(input.name());
  }
  if (request.options.as_runs) merge_notes_of_runs(inputs);
  auto sources = usable_profiles(std::span(inputs).first(request.sources.size()), loaded.warnings);
  auto base = usable_profiles(std::span(inputs).subspan(request.sources.size()), loaded.warnings);

  Warnings warnings;
  Profile profile =
      request.options.series
          ? join_snapshots(as_snapshots(std::move(sources), inputs), request.limits, warnings, stop)
          : combine(std::move(sources), std::move(base), request, warnings, stop);
  if (request.options.symbolize) {
    if (request.before_symbolizing) request.before_symbolizing(profile, request.binary_search());
    loaded.missing_binaries = native::symbolize(profile, request.binary_search(), warnings, stop);
    demangle_functions(profile.symbols, request.options.demangle);
  }
  if (const std::string& comment = request.options.add_comment; !comment.empty()) {
    profile.metadata.comments.push_back(repair_utf8(comment));
  }
  if (!request.options.all_frames) drop_frames(profile, warnings);
  avoid_empty_default(profile, warnings);
  for (Warning& warning : warnings.list()) loaded.warnings.push_back(std::move(warning));
  profile.memory_limit = request.limits.memory;
  loaded.profile = std::make_shared<const Profile>(std::move(profile));
  return loaded;
}

Profile load_parts(LoadRequest request, const std::function<void(std::size_t, Profile&)>& prepare,
                   Warnings& warnings, const std::stop_token& stop) {
  request.limits.memory_in_use = std::make_shared<std::atomic<std::uint64_t>>();
  std::vector<InputState> inputs = read_all(request, stop);
  std::vector<InputState*> usable;
  std::vector<std::string> faults;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].failure) {
      faults.push_back(std::string(inputs[i].failure->what()).substr(inputs[i].name().size() + 2));
    } else {
      prepare(i, *usable.emplace_back(&inputs[i])->profile);
    }
  }
  // The largest part is the program's, and should give the default metric and the first mapping.
  std::ranges::stable_sort(usable, std::greater(),
                           [](const InputState* input) { return input->profile->samples.size(); });
  std::vector<NamedProfile> parts;
  // Warnings that end in the same advice differ only in their figures, and one stands for all.
  constexpr std::size_t kAdviceSize = 40;
  std::set<std::string> endings;
  for (InputState* input : usable) {
    for (const auto& [kind, text] : input->warnings.list()) {
      if (endings.insert(text.substr(text.size() - std::min(text.size(), kAdviceSize))).second)
        warnings.note(usable.size() == 1 ? text : "in one process, " + text);
    }
    parts.push_back({input->name(), std::move(*input->profile), std::move(input->memory)});
  }
  if (parts.empty()) throw bad_input("the profiler's file cannot be used: " + faults.at(0));
  if (!faults.empty()) {
    warnings.note(fmt::format("{} of the profiler's {} files {} left out: {}", faults.size(),
                              inputs.size(), faults.size() == 1 ? "is" : "are", faults[0]));
  }
  Profile profile = join_parts(std::move(parts), request.limits, warnings, stop);
  Warnings repeated_later;
  native::symbolize(profile, request.binary_search(), repeated_later, stop);
  demangle_functions(profile.symbols, request.options.demangle);
  drop_frames(profile, warnings);
  avoid_empty_default(profile, repeated_later);
  profile.memory_limit = request.limits.memory;
  return profile;
}

}  // namespace emberline
