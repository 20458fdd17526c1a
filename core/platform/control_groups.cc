#include <algorithm>
#include <fstream>
#include <string>

#include "core/platform/memory.h"

namespace emberline::platform {

std::optional<std::uint64_t> control_group_limit(const std::filesystem::path& root) {
  std::optional<std::uint64_t> lowest;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is `0::/path` in version 2 of control groups, and `4:memory:/path` in version 1.
  for (std::string line; std::getline(groups, line);) {
    const bool is_version_2 = line.starts_with("0::");
    if (!is_version_2 && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path top = root / "sys/fs/cgroup" / (is_version_2 ? "" : "memory");
    // Inside a container the path may be the host's, and then only the top folder exists.
    std::filesystem::path group = line.substr(line.find(':', line.find(':') + 1) + 1);
    for (group = group.relative_path();; group = group.parent_path()) {
      // No limit is written as `max`, which is not a number.
      std::ifstream file(top / group / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"));
      if (std::uint64_t limit = 0; file >> limit) lowest = std::min(limit, lowest.value_or(limit));
      if (group.empty()) break;
    }
  }
  return lowest;
}

}  // namespace emberline::platform
