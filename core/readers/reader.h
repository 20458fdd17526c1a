#pragma once
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/warnings.h"
#include "core/io/input.h"
#include "core/model/profile_builder.h"
#include "core/native/options.h"

namespace emberline {

/// Returns the local file for each recorded path, or an empty path where there is none. It may have
/// to walk the workspace, so a reader asks once for all of its paths.
using FileFinder =
    std::function<std::vector<std::filesystem::path>(const std::vector<std::string>& recorded)>;

/// Everything that a reader needs to read one input.
///
/// Each format has two functions. `is_x(head)` looks only at the start of the input (see
/// `head_of`). `read_x(context)` reads from `in` and fills `out`. It skips a damaged record and
/// counts it in `warnings`, and throws `bad_input` only when nothing can be used. Passing a limit,
/// or `stop`, also throws.
///
/// The loader puts the input's name in front of every error and warning, so a message may call the
/// input "it".
struct ReadContext {
  /// The input from its first byte, already decompressed and with any byte-order mark decoded.
  Input& in;
  ProfileBuilder& out;
  Warnings& warnings;
  /// The input's path, for finding files beside it, such as source maps. Empty if it is not a file.
  std::filesystem::path path;
  std::stop_token stop;
  /// Finds files that are not beside the input. It may be null.
  FileFinder find_files = nullptr;
  /// Where else to look for the files that belong to the profiled program, such as its PDB files.
  BinarySearch binary_search;
};

}  // namespace emberline
