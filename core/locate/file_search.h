#pragma once
#include <filesystem>
#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "core/locate/recorded_path.h"

namespace emberline {

/// A folder in which source files are searched for.
struct SearchRoot {
  std::filesystem::path folder;
  /// True for a workspace folder, false for a folder of `PathSettings::source_path`.
  bool own = true;
};

/// A file on this machine, with the facts needed to compare it with a recorded path. For
/// `/ws/vendor/zlib/inflate.c` under the root `/ws`, `depth` is 3 and `inner` is 2.
struct LocalFile {
  /// The path by way of the search root, which may pass through symbolic links.
  std::filesystem::path path;
  /// The path with symbolic links resolved. Two files are the same if this is equal.
  std::filesystem::path real;
  /// The components of `path`.
  PathParts parts;
  /// How many trailing components lie below the search root; 0 if the file is under no root.
  std::size_t depth = 0;
  bool in_workspace = false;
  /// For a library's file under a root (in `vendor`, say), how many trailing components lie below
  /// the folder that holds the libraries. It is 0 for any other file.
  std::size_t inner = 0;

  /// Whether the file is the user's own code.
  bool own() const { return in_workspace && inner == 0; }
};

/// Local files, keyed by their base name in lower case.
using FilesByName = std::map<std::string, std::vector<LocalFile>, std::less<>>;

/// Walks `roots` for the files whose base name, in lower case, is one of `names`. Only those files
/// are kept, so memory does not grow with the number of other files. The walk skips unreadable
/// folders, the folders of version control, and `node_modules` unless `in_node_modules` is set. In
/// a huge tree it ends early and misses the deepest files. Throws if `stop` is requested.
FilesByName search_files(const std::vector<SearchRoot>& roots,
                         const std::set<std::string, std::less<>>& names, bool in_node_modules,
                         const std::stop_token& stop);

/// Walks the workspace `folders` in the same way for all files that are not a library's, and sorts
/// them.
std::vector<std::filesystem::path> own_files_under(
    const std::vector<std::filesystem::path>& folders, const std::stop_token& stop);

/// Describes the file at `path` relative to the first of `roots` that contains it, if any does.
LocalFile local_file(const std::filesystem::path& path, const std::vector<SearchRoot>& roots);

/// Resolves symbolic links in as much of `path` as exists. On an error it returns `path` unchanged.
std::filesystem::path real_path(const std::filesystem::path& path);
/// Whether `path` is a regular file or a link to one. An error counts as false.
bool is_file(const std::filesystem::path& path);
/// Whether `path` is `folder` or lies under it. Only the components are compared, not the disk.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace emberline
