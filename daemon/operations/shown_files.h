#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "core/locate/path_settings.h"
#include "core/locate/toolchains.h"

namespace emberline {

/// Decides whose text may go into a report that is passed on to others. A profile can name any file
/// of the machine, so only the workspace and the source path are allowed. It serves one thread.
class ShownFiles {
 public:
  /// With `libraries`, the source that these toolchains have installed is allowed too.
  ShownFiles(const std::vector<std::filesystem::path>& workspace, const PathSettings& paths,
             std::optional<Toolchains> libraries = std::nullopt);

  bool allows(const std::filesystem::path& file) const;
  /// A file's path from the first folder of the workspace, or its whole path if it is elsewhere.
  std::string name_of(const std::filesystem::path& file) const;

 private:
  /// Real paths, the workspace's first.
  std::vector<std::filesystem::path> folders_;
  bool has_workspace_;
  std::optional<Toolchains> libraries_;
  mutable std::map<std::filesystem::path, bool> known_;
};

}  // namespace emberline
