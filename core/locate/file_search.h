#pragma once
#include <filesystem>
#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "core/locate/recorded_path.h"

namespace emberline {

/// A folder to search.
struct SearchRoot {
  std::filesystem::path folder;
  /// The workspace's, and not the source path's.
  bool own = true;
};

struct LocalFile {
  /// As it was reached from its root, perhaps through links.
  std::filesystem::path path;
  /// With links resolved.
  std::filesystem::path real;
  PathParts parts;
  /// How many of the last parts lie below the root.
  std::size_t depth = 0;
  bool in_workspace = false;
  /// For a library's file, how many of the last parts name it within the library; else 0.
  std::size_t inner = 0;

  bool own() const { return in_workspace && inner == 0; }
};

/// Files by their base name in lower case.
using FilesByName = std::map<std::string, std::vector<LocalFile>, std::less<>>;

/// Finds the files that have one of the `names`, which are in lower case. Only they are kept, so
/// memory does not grow with the workspace. Folders that cannot be read are passed over.
FilesByName search_files(const std::vector<SearchRoot>& roots,
                         const std::set<std::string, std::less<>>& names, bool in_node_modules,
                         const std::stop_token& stop);

/// Describes a file wherever it is; it need not lie under a root.
LocalFile local_file(const std::filesystem::path& path, const std::vector<SearchRoot>& roots);

/// The path with links resolved, as far as it exists.
std::filesystem::path real_path(const std::filesystem::path& path);
bool is_file(const std::filesystem::path& path);
/// Whether `path` is `folder` or lies under it, by their spelling.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace emberline
