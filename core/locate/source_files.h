#pragma once
#include <filesystem>
#include <map>
#include <set>
#include <stop_token>
#include <vector>

#include "core/locate/path_settings.h"
#include "core/locate/toolchains.h"
#include "core/model/profile.h"

namespace emberline {

/// The result of searching for the local file of one recorded path.
struct Resolution {
  /// The local file, with symbolic links resolved. Empty if no file was found with confidence.
  std::filesystem::path file;
  /// The same file as the editor spells it: by way of the workspace folder, with links unresolved.
  std::filesystem::path shown;
  /// Whether the file is the user's own code: it is in a workspace folder and is not a library kept
  /// there. With no workspace, any file that was found counts unless its path is a library's.
  bool own = false;
  /// If `file` is empty, the files that the user could choose from, sorted.
  std::vector<std::filesystem::path> candidates;
  /// Whether the file is in the workspace or the source path, and so may be under version control.
  bool in_searched_folder = false;
  /// Whether the recorded path could be of the user's own code, because nothing marks it as a
  /// library's.
  bool may_be_own = false;
};

/// Maps a profile's recorded paths to local files and back. A recorded path is given by its id in
/// the profile's string pool. The object is immutable, so threads may share it.
class SourceFiles {
 public:
  explicit SourceFiles(std::map<StringId, Resolution> resolutions = {},
                       std::set<std::filesystem::path> seen = {});

  /// Returns an empty `Resolution` for an id that is not a recorded path.
  const Resolution& resolution(StringId recorded) const;
  const std::map<StringId, Resolution>& resolutions() const { return resolutions_; }
  /// Returns an empty path if the file was not found.
  const std::filesystem::path& local_file(StringId recorded) const {
    return resolution(recorded).file;
  }
  /// Returns the recorded paths that name the file `local`, which may be given through any link.
  std::vector<StringId> recorded_paths(const std::filesystem::path& local) const;
  /// Returns the recorded paths of the user's own code, which `View::only_my_code` keeps.
  std::vector<StringId> own_files() const;
  /// Every local file that was found, by its real path, with its recorded paths.
  const std::map<std::filesystem::path, std::vector<StringId>>& found() const { return found_; }
  /// Whether the search has considered the file with this real path, and so need not run again for
  /// it.
  bool has_seen(const std::filesystem::path& real) const {
    return found_.contains(real) || seen_.contains(real);
  }

 private:
  std::set<std::filesystem::path> seen_;
  std::map<StringId, Resolution> resolutions_;
  std::map<std::filesystem::path, std::vector<StringId>> found_;
};

/// Finds the local file for every recorded path in `symbols`, by the rules in docs/source.md. It
/// walks the workspace `folders` and the source path, which can take long in a large workspace, and
/// throws if `stop` is requested. A file that is not found is no error.
SourceFiles find_sources(const Symbols& symbols, const std::vector<std::filesystem::path>& folders,
                         const PathSettings& settings = {}, const std::stop_token& stop = {},
                         const Toolchains& toolchains = Toolchains::installed());

/// Finds the local files of some recorded paths before there is a profile, by the same rules but
/// without the toolchains. A file that is not found with confidence gives an empty path.
std::vector<std::filesystem::path> find_files(const std::vector<std::string>& recorded,
                                              const std::vector<std::filesystem::path>& folders,
                                              const PathSettings& settings,
                                              const std::stop_token& stop);

/// For the recorded paths that `found` lacks, returns those of the user's own `former` files that
/// they named. These files no longer exist, and are matched by the same rules as if they did.
std::map<StringId, std::filesystem::path> find_former_sources(
    const Symbols& symbols, const SourceFiles& found,
    const std::vector<std::filesystem::path>& folders, const PathSettings& settings,
    const std::set<std::filesystem::path>& former, const std::stop_token& stop);

/// Returns the most general mapping that takes `recorded` to `local`, so that it also finds the
/// file's neighbours. `/build/src/a.c` and `/ws/app/src/a.c` give `/build` -> `/ws/app`, or
/// `/build` -> `app` if `/ws` is the only workspace folder. Throws if `recorded` names no file.
PathMapping infer_mapping(std::string_view recorded, const std::filesystem::path& local,
                          const std::vector<std::filesystem::path>& folders);

}  // namespace emberline
