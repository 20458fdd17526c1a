#pragma once
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "core/locate/file_search.h"
#include "core/locate/recorded_path.h"

// Knowledge of where the tools of Go, Rust, Python and the JVM keep source files.
namespace emberline {

/// The folders in which this machine's toolchains keep the source of libraries. They need not
/// exist.
struct Toolchains {
  std::vector<std::filesystem::path> go_roots;
  std::filesystem::path go_module_cache;
  std::filesystem::path cargo_home;
  std::filesystem::path rustup_home;
  /// Folders that hold `lib/python3.N`.
  std::vector<std::filesystem::path> python_prefixes;

  /// Reads the folders from environment variables, or else uses each tool's default. It runs no
  /// tool.
  static Toolchains installed();
};

/// The installed copies of a library's source file.
struct LibraryFiles {
  std::vector<std::filesystem::path> files;
  /// The files are known to be of another version than the profiled one, so their lines may differ.
  /// They are only offered to the user as candidates.
  bool other_version = false;
};

/// Returns the existing files that a classified `path` may name in the toolchain of its origin.
/// Only Rust's standard library can give several, one for each installed toolchain.
LibraryFiles find_in_toolchains(const RecordedPath& path, const Toolchains& toolchains);

/// Whether a real path is that of a library's source in one of the toolchains, or of a system
/// header.
bool is_library_source(const std::filesystem::path& file, const Toolchains& toolchains);

/// The Go modules in the searched folders. `go build -trimpath` records a file as its module's name
/// followed by its path in the module, so the `go.mod` files tell exactly where such a file is.
class GoModules {
 public:
  /// Reads each file for its `module` line, and ignores a file that has none.
  explicit GoModules(const std::vector<LocalFile>& go_mod_files);

  /// Returns the existing files that `path` names in the modules, or failing that in their `vendor`
  /// folders.
  std::vector<std::filesystem::path> find(const RecordedPath& path) const;
  /// Whether `path` starts with a module's name (`example.com/…`) that is none of these modules.
  /// Always false if there are no modules.
  bool is_foreign(const RecordedPath& path) const;

 private:
  /// Each module's name with a trailing `/`, and its folder.
  std::vector<std::pair<std::string, std::filesystem::path>> modules_;
};

/// Whether `path` may have been made from a JVM class's package and name, as
/// `com/example/Main.java` is. Such a path ends in `.java` whatever the class's language is.
bool is_class_path(const RecordedPath& path);
/// Returns the base names that the class's source file may have in Java, Kotlin, Scala or Groovy.
std::vector<std::string> class_file_names(const RecordedPath& path);
/// Whether `file` belongs to the package of the class `path`. It reads the file's `package` line,
/// because in Kotlin and Scala the folders need not mirror the package.
bool is_in_package(const LocalFile& file, const RecordedPath& path);

/// Whether `folder` looks like the root of a Python project's packages, so that an installed
/// package may be a copy of a package in it.
bool is_python_root(const std::filesystem::path& folder);

}  // namespace emberline
