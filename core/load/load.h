#pragma once
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/warnings.h"
#include "core/history/evidence.h"
#include "core/history/run_facts.h"
#include "core/locate/path_settings.h"
#include "core/model/profile.h"
#include "core/native/options.h"
#include "core/symbols/demangle.h"

// Turns a list of files into one `Profile` that is ready for queries.
namespace emberline {

/// How a baseline is taken from the other inputs. Both modes negate the baseline's values. `diff`
/// is pprof's `-diff_base`: the baseline's samples stay apart, under the label `kBaseLabel`.
/// `subtract` is pprof's `-base`: samples with equal stacks and labels cancel out.
enum class BaseMode { diff, subtract };

struct LoadOptions : NativeOptions {
  BaseMode base_mode = BaseMode::diff;
  /// Scales the inputs so that each metric has the same sum as in the baseline.
  bool normalize = false;
  DemangleMode demangle = DemangleMode::simple;
  /// Whether to look addresses up in binaries and to demangle. If false, names stay exactly as the
  /// input has them.
  bool symbolize = true;
  /// Text to append to the profile's comments.
  std::string add_comment;
  /// Keeps the frames that the profile's own `drop_frames` pattern would remove.
  bool all_frames = false;
  /// The inputs are snapshots of one heap, which are not merged; see `join_snapshots`.
  bool series = false;
  /// Each input is one run of the program. A side is then the mean of its runs and not their sum,
  /// and the spread between them counts as noise.
  bool as_runs = false;
};

struct LoadRequest {
  /// The inputs, which are merged into one profile. The path `-` is standard input.
  std::vector<std::filesystem::path> sources;
  /// The inputs that are merged into the baseline. Empty unless this is a comparison.
  std::vector<std::filesystem::path> base;
  LoadOptions options;
  Limits limits;
  /// Called with the fraction that has been read, from 0 to 1. Calls may come from any thread, but
  /// never overlap.
  std::function<void(double)> progress;
  /// The workspace's folders, which are searched for binaries and for scripts with source maps.
  std::vector<std::filesystem::path> folders;
  PathSettings paths;
  /// If this is set, only so many bytes of each file are read, for a first look at a large one.
  std::optional<std::uint64_t> read_limit;
  /// If this is set, it is called just before addresses are looked up, and may fetch binaries.
  std::function<void(const Profile&, const BinarySearch&)> before_symbolizing;

  /// Returns `sources` followed by `base`.
  std::vector<std::filesystem::path> inputs() const;
  BinarySearch binary_search() const { return {options, inputs(), folders}; }
};

struct Loaded {
  std::shared_ptr<const Profile> profile;
  std::vector<Warning> warnings;
  /// The recorded paths of the binaries that were needed to name some frames and were not found.
  std::vector<std::string> missing_binaries;
  /// The inputs that hold no whole run: recordings of a program that failed, and empty profiles.
  std::vector<std::string> failed_runs;
  PerRun<RunFacts> runs;
  /// Whether a script was looked for in the workspace, so that other folders or path settings may
  /// give another profile.
  bool depends_on_paths = false;
};

/// Makes the warning for an input that failed while the load went on with the other inputs.
Warning left_out(const Error& failure);

/// Reads the inputs in parallel, then merges, compares, symbolizes, demangles and applies
/// `drop_frames`, in that order.
///
/// An input that cannot be read is left out with a warning. Throws `Error` if no input, or none of
/// the baseline's inputs, can be read; if the inputs cannot be combined; if the memory limit is
/// passed; or on `stop`. Separate loads may run in parallel.
Loaded load(LoadRequest request, const std::stop_token& stop = {});

/// Loads the files that the processes and threads of one run wrote, as `join_parts` describes.
/// `prepare` may change each one's profile first; it is given the file's index in `sources`.
/// Warnings that opening the result would give again, such as for a missing binary, are left out.
/// Throws as `load` does.
Profile load_parts(LoadRequest request, const std::function<void(std::size_t, Profile&)>& prepare,
                   Warnings& warnings, const std::stop_token& stop = {});

}  // namespace emberline
