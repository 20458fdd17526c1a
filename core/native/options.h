#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "core/tools/options.h"

namespace emberline {

/// What the user has said about the binaries of a profile of native code.
struct NativeOptions : ToolOptions {
  /// Programs, libraries and debug files, or folders that hold them.
  std::vector<std::string> binaries;
};

/// Everything that decides where a profile's binaries are looked for.
struct BinarySearch {
  NativeOptions options;
  /// The profile's own files. A binary may lie beside one of them.
  std::vector<std::filesystem::path> inputs;
  /// The workspace, which is searched last.
  std::vector<std::filesystem::path> folders;
};

}  // namespace emberline
