#pragma once
#include <string>
#include <vector>

namespace emberline {

/// How a profile of native code is joined with its binaries.
struct NativeOptions {
  /// Programs, libraries and debug files, or folders that hold them.
  std::vector<std::string> binaries;
  /// False starts no other program, for a workspace that is not trusted.
  bool run_tools = true;
  /// Folders in which tools are sought before those of PATH.
  std::vector<std::string> tools;
  /// A tool that prints nothing for this many seconds is ended.
  double tool_timeout = 120;
};

}  // namespace emberline
