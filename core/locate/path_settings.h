#pragma once
#include <string>
#include <vector>

namespace emberline {

/// Recorded paths that start with the folder (or are the file) `from` are under `to` instead.
/// An empty `from` stands for every relative path.
struct PathMapping {
  std::string from;
  /// A relative one is tried in each workspace folder.
  std::string to;

  bool operator==(const PathMapping&) const = default;
};

/// What the user has said about where sources are.
struct PathSettings {
  /// Folders to search beside the workspace's. Their files do not count as the user's own.
  std::vector<std::string> source_path;
  /// Prefixes to take off recorded paths.
  std::vector<std::string> trim_path;
  std::vector<PathMapping> path_mappings;

  bool operator==(const PathSettings&) const = default;
};

}  // namespace emberline
