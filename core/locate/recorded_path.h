#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

using PathParts = std::vector<std::string>;

/// Where a library's file comes from, as far as that helps to find it.
enum class Origin {
  project,  ///< Nothing says that it is a library's.
  library,
  go_standard,
  go_module,
  cargo_crate,
  rust_standard,
  python_package,
  python_standard,
};

/// A path from a profile, whichever system and toolchain wrote it.
struct RecordedPath {
  /// Without `.` and `..`; none if the text names no file, like `<string>` or `node:fs`.
  PathParts parts;
  bool absolute = false;
  /// From Windows, so that letter case does not count.
  bool any_case = false;
  /// Its spelling was one that only a toolchain's own build leaves, such as `./elf/./rtld.c`.
  bool built_in_place = false;

  Origin origin = Origin::project;
  /// How many of the last parts name the file within its library.
  std::size_t inner = 0;
  /// How many of the last parts a local file must share to be the same file.
  std::size_t least_match = 1;

  /// The parts with `/` between them.
  std::string text() const;
  std::span<const std::string> inner_parts() const { return std::span(parts).last(inner); }
  bool has_extension(std::string_view extension) const {
    return !parts.empty() && parts.back().ends_with(extension);
  }
  bool starts_with(const RecordedPath& prefix) const;
  /// Whether one of its parts and a local file's or folder's name are the same.
  bool same_name(std::string_view part, std::string_view name) const;
};

/// Reads paths of POSIX and Windows, and URLs. It leaves the origin alone.
RecordedPath parse_path(std::string_view text);

/// Sets the origin of a path that lies in a folder such as `site-packages` or `vendor`.
void classify_by_folder(RecordedPath& path);

/// Sets the origins of all the paths of one profile: some show only beside the others.
void classify(std::span<RecordedPath> paths);

std::string join_parts(std::span<const std::string> parts);

}  // namespace emberline
