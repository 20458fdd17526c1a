#pragma once
#include <filesystem>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/warnings.h"
#include "core/model/profile.h"
#include "core/native/options.h"
#include "core/symbols/demangle.h"

namespace emberline {

enum class BaseMode { diff, subtract };

struct LoadOptions : NativeOptions {
  BaseMode base_mode = BaseMode::diff;
  /// Scales the sources so that each metric sums to the base's.
  bool normalize = false;
  DemangleMode demangle = DemangleMode::simple;
  /// False leaves names exactly as they are stored.
  bool symbolize = true;
  std::string add_comment;
  /// Ignores the profile's own `drop_frames`.
  bool all_frames = false;
};

struct LoadRequest {
  /// Merged. The path `-` is standard input.
  std::vector<std::filesystem::path> sources;
  std::vector<std::filesystem::path> base;
  LoadOptions options;
  Limits limits;
  /// Told the share that has been read, from 0 to 1, on any thread but one at a time.
  std::function<void(double)> progress;
  /// The workspace, where binaries are sought.
  std::vector<std::filesystem::path> folders;

  /// `sources` and then `base`.
  std::vector<std::filesystem::path> inputs() const;
  BinarySearch binary_search() const { return {options, inputs(), folders}; }
};

struct Loaded {
  std::shared_ptr<const Profile> profile;
  std::vector<Warning> warnings;
  /// The recorded paths of the binaries for lack of which some frames have no names.
  std::vector<std::string> missing_binaries;
};

/// The warning for an input that could not be used, while others could.
Warning left_out(const Error& failure);

/// Reads the inputs in parallel, then merges, compares, symbolizes, demangles and applies
/// `drop_frames`.
Loaded load(LoadRequest request, const std::stop_token& stop = {});

}  // namespace emberline
