#pragma once
#include <string>
#include <vector>

namespace emberline {

/// Replaces the prefix `from` of a recorded path with the local path `to`. The prefix is matched by
/// whole components and may name a single file. An empty `from` matches every relative path.
struct PathMapping {
  std::string from;
  /// May start with `~/` or `${workspaceFolder}`. A relative path is tried in each workspace
  /// folder.
  std::string to;

  bool operator==(const PathMapping&) const = default;
};

/// The user's settings for finding source files. docs/source.md describes them.
struct PathSettings {
  /// Folders to search in addition to the workspace. Their files are not the user's own code.
  std::vector<std::string> source_path;
  /// Prefixes to remove from recorded paths. The rest is looked up in each folder that is searched.
  std::vector<std::string> trim_path;
  std::vector<PathMapping> path_mappings;
  /// The program's folder within a workspace folder. The profile gives this, and not the user.
  std::string program_folder;

  bool operator==(const PathSettings&) const = default;
};

}  // namespace emberline
