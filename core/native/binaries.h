#pragma once
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/locate/file_search.h"
#include "core/native/object_file.h"
#include "core/native/options.h"

namespace emberline::native {

/// The files on this machine that belong to one mapping of a profile.
struct Binary {
  /// The program or library. If only its debug file was found, that file stands in for it.
  ObjectFile code;
  /// The file to read lines and symbols from: a separate debug file, or else the same as `code`.
  ObjectFile debug;
};

/// Whether a mapping's name could be that of a binary file, unlike `[vdso]`, `//anon` or a JIT's
/// `perf-123.map`. The disk is not consulted.
bool is_on_disk(std::string_view mapping_file);

/// Whether `path` is a file with the ending of an archive of JVM classes.
bool is_jar(const std::filesystem::path& path);

/// Returns the mapping's build id in lower case, or "" unless it is hexadecimal. The id comes from
/// the profile and becomes part of paths, so it must not hold anything like `../`.
std::string build_id_of(const Symbols& symbols, MappingId id);

/// Finds the binaries of a profile's mappings, in the order that docs/native.md gives. It only
/// reads files and never runs one. `symbols` and `search` must outlive the finder.
class BinaryFinder {
 public:
  BinaryFinder(const Symbols& symbols, const BinarySearch& search, std::stop_token stop);

  /// Returns the best file for the mapping, or nothing, in which case `failure` says why. If the
  /// mapping has a build id, a file with another id is never returned. `in_workspace` allows a walk
  /// of the workspace as the last resort, which can be slow. Throws if `stop` is requested.
  std::optional<Binary> find(MappingId id, bool in_workspace = true);
  /// A message for the user that says why the last `find` returned nothing.
  const std::string& failure() const { return failure_; }
  /// The paths in the option `binaries` that are not a folder, a jar, a PDB file or a binary.
  const std::vector<std::string>& unusable() const { return unusable_; }

 private:
  using Paths = std::vector<std::filesystem::path>;

  Paths given_for(MappingId id) const;
  Paths in_workspace(const std::string& name);
  ObjectFile debug_file(const ObjectFile& code, const Paths& candidates) const;

  const Symbols& symbols_;
  const BinarySearch& search_;
  std::stop_token stop_;
  /// The files in the option `binaries`.
  std::vector<ObjectFile> given_;
  /// The folders in the option `binaries`.
  Paths given_folders_;
  /// The folders of PPROF_BINARY_PATH, or pprof's default.
  Paths usual_folders_;
  /// The result of walking the workspace, once that has been needed.
  std::optional<FilesByName> workspace_;
  std::vector<std::string> unusable_;
  std::string failure_;
};

}  // namespace emberline::native
