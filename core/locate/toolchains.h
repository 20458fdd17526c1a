#pragma once
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "core/locate/file_search.h"
#include "core/locate/recorded_path.h"

// What each language's tools say about where a file is.
namespace emberline {

/// Where this machine keeps libraries' sources.
struct Toolchains {
  std::vector<std::filesystem::path> go_roots;
  std::filesystem::path go_module_cache;
  std::filesystem::path cargo_home;
  std::filesystem::path rustup_home;
  /// Folders that hold `lib/python3.N`.
  std::vector<std::filesystem::path> python_prefixes;

  /// From the environment and the tools' defaults. No tool is run.
  static Toolchains installed();
};

struct LibraryFiles {
  std::vector<std::filesystem::path> files;
  /// They are known to be of another version, so that only the user may choose one.
  bool other_version = false;
};

/// The installed files that a library's path may name.
LibraryFiles find_in_toolchains(const RecordedPath& path, const Toolchains& toolchains);

/// The workspace's Go modules, which tell exactly where a `-trimpath` path leads.
class GoModules {
 public:
  explicit GoModules(const std::vector<LocalFile>& go_mod_files);

  /// The files in a module, or in its `vendor` folder, that `path` names.
  std::vector<std::filesystem::path> find(const RecordedPath& path) const;
  /// Whether `path` starts with the name of a module, and the workspace has only other modules.
  bool is_foreign(const RecordedPath& path) const;

 private:
  /// Each module's name with a last `/`, and its folder.
  std::vector<std::pair<std::string, std::filesystem::path>> modules_;
};

/// Whether it is the path of a class on the JVM, made from its package and its name.
bool is_class_path(const RecordedPath& path);
/// The base names that the source of such a class may have, in any of the JVM's languages.
std::vector<std::string> class_file_names(const RecordedPath& path);
/// Whether `file` is in the class's package, by its folders or else by its own word.
bool is_in_package(const LocalFile& file, const RecordedPath& path);

/// Whether Python imports from `folder`, so that a package in it may be one that was installed.
bool is_python_root(const std::filesystem::path& folder);

}  // namespace emberline
