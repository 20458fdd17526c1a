#pragma once
#include <string>
#include <vector>

namespace emberline {

/// Whether and how other programs may be run.
struct ToolOptions {
  /// False starts no other program, for a workspace that is not trusted.
  bool run_tools = true;
  /// Folders that are searched for tools before those of PATH.
  std::vector<std::string> tools;
  /// A tool that prints nothing for this many seconds is killed.
  double tool_timeout = 120;
};

}  // namespace emberline
