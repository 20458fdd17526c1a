#pragma once
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/io/text_file.h"
#include "protocol/profile_methods.h"

namespace emberline {

/// One stamp for each of a request's inputs, absent for a file that does not exist.
using InputStamps = std::vector<std::optional<FileStamp>>;
InputStamps stamps_of(const LoadRequest& request);

/// A profile, and how it was loaded.
struct LoadedInputs : Loaded {
  /// Loads the profile again. Each URL is replaced by the file that it was saved as.
  LoadRequest request;
  /// Taken before the inputs were read, so a file that changed during the load no longer matches.
  InputStamps stamps;
  /// The inputs that were downloaded.
  std::vector<std::filesystem::path> downloads;
  VersionOptions versions;
};

/// Replaces each folder among the inputs of one side by the files in it, which are its runs. Hidden
/// files are left out. Throws if a folder has no file.
std::vector<std::string> runs_in(const std::vector<std::string>& inputs);

LoadedInputs load_inputs(LoadRequest request, const std::stop_token& stop);

/// Is told what is going on, and how far that has come, from 0 to 1. Calls never overlap.
using OpenProgress = std::function<void(const std::string& message, double share)>;

/// Is given the beginning of a profile, and its share of the file. It is called on another thread.
using ShowPartial = std::function<void(LoadedInputs part, double share)>;

/// Whether an input is a URL or a query of Pyroscope.
bool is_remote(std::string_view input);

/// Downloads the inputs that are remote, all at once, and loads them together with the others.
/// `folders` is the workspace, where binaries and scripts are looked for.
LoadedInputs open_inputs(const OpenParams& params, const Limits& limits,
                         const std::vector<std::filesystem::path>& folders,
                         const PathSettings& paths, const OpenProgress& progress,
                         const std::stop_token& stop, const ShowPartial& show_partial = {});

}  // namespace emberline
