#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "core/tools/options.h"

namespace emberline {

/// The user's settings for symbolizing and disassembling native code.
struct NativeOptions : ToolOptions {
  /// Programs, libraries and debug files, or folders that hold them.
  std::vector<std::string> binaries;
};

/// Everything that decides where a profile's binaries are looked for.
struct BinarySearch {
  NativeOptions options;
  /// The files that the profile was read from. A binary may lie beside one of them.
  std::vector<std::filesystem::path> inputs;
  /// The workspace folders, which are searched last.
  std::vector<std::filesystem::path> folders;
};

}  // namespace emberline
