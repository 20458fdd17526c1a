#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

/// The components of a path: its folders, and then its base name.
using PathParts = std::vector<std::string>;

/// The kind of code that a recorded path names, judged from its spelling. The origin decides how
/// closely a local file must match, and which toolchain's folders are searched.
enum class Origin {
  project,  ///< Nothing in the path marks it as a library's file.
  library,  ///< A library for which no toolchain's folder is searched.
  go_standard,
  go_module,
  cargo_crate,
  rust_standard,
  python_package,
  python_standard,
};

/// A source file's path from a profile, in a form that is the same for every operating system and
/// toolchain. For `/app/node_modules/lodash/map.js`, `classify` sets `origin` to `library`, `inner`
/// to 2 (`lodash/map.js`) and `least_match` to 3 (`node_modules/lodash/map.js`).
struct RecordedPath {
  /// The components, with `.` and `..` resolved. Empty if the text names no file, as with
  /// `<string>` or `node:fs`.
  PathParts parts;
  bool absolute = false;
  /// The path comes from Windows, so letter case is ignored when it is compared.
  bool any_case = false;
  /// The path was spelled in a way that is typical of glibc's or Julia's own build, such as
  /// `./elf/./rtld.c` or `./array.jl`.
  bool built_in_place = false;

  Origin origin = Origin::project;
  /// For a library's file, how many trailing components name it wherever the library is installed.
  /// It is 0 for a project's file.
  std::size_t inner = 0;
  /// How many trailing components a local file must share with this path to count as the same file.
  std::size_t least_match = 1;

  /// Returns the normalized path, with `/` as its separator.
  std::string text() const;
  std::span<const std::string> inner_parts() const { return std::span(parts).last(inner); }
  bool has_extension(std::string_view extension) const {
    return !parts.empty() && parts.back().ends_with(extension);
  }
  /// Compares whole components. An absolute path never starts with a relative one, or the reverse.
  bool starts_with(const RecordedPath& prefix) const;
  /// Compares two components, ignoring letter case if `any_case` is set.
  bool same_name(std::string_view part, std::string_view name) const;
};

/// Parses a POSIX path, a Windows path or a URL, without looking at the disk. A path in a Bazel
/// sandbox becomes relative to the workspace. The origin is left for `classify` to set.
RecordedPath parse_path(std::string_view text);

/// Sets `origin`, `inner` and `least_match` if the path passes through a folder that holds
/// libraries, such as `site-packages` or `vendor`. Any other path is left unchanged.
void classify_by_folder(RecordedPath& path);

/// Sets `origin`, `inner` and `least_match` for all the paths of one profile. They are classified
/// together because one path can explain others: `/x/src/runtime/proc.go` shows that everything
/// under `/x/src` is Go's standard library.
void classify(std::span<RecordedPath> paths);

/// Joins components with `/`.
std::string join_parts(std::span<const std::string> parts);

}  // namespace emberline
