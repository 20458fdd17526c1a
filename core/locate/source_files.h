#pragma once
#include <filesystem>
#include <map>
#include <stop_token>
#include <vector>

#include "core/locate/path_settings.h"
#include "core/locate/toolchains.h"
#include "core/model/profile.h"

namespace emberline {

/// What became of one recorded path.
struct Resolution {
  /// The local file, with links resolved; empty if there is none.
  std::filesystem::path file;
  /// The same file as an editor knows it: by way of the workspace's folder, links and all.
  std::filesystem::path shown;
  /// Whether it is the user's own code: in a workspace folder, and not a library kept there.
  bool own = false;
  /// Without a `file`: those that it may be.
  std::vector<std::filesystem::path> candidates;
};

/// A profile's recorded paths and the local files that they name. Immutable.
class SourceFiles {
 public:
  explicit SourceFiles(std::map<StringId, Resolution> resolutions = {});

  const Resolution& resolution(StringId recorded) const;
  const std::map<StringId, Resolution>& resolutions() const { return resolutions_; }
  /// Empty if it was not found.
  const std::filesystem::path& local_file(StringId recorded) const {
    return resolution(recorded).file;
  }
  /// The recorded paths that name a local file, by any of its links.
  std::vector<StringId> recorded_paths(const std::filesystem::path& local) const;
  /// For `View::only_my_code`.
  std::vector<StringId> own_files() const;
  /// Every local file that was found, with its recorded paths.
  const std::map<std::filesystem::path, std::vector<StringId>>& found() const { return found_; }
  /// Differs between any two searches, for the keys of a cache.
  std::uint64_t serial() const { return serial_; }

 private:
  std::uint64_t serial_ = 0;
  std::map<StringId, Resolution> resolutions_;
  std::map<std::filesystem::path, std::vector<StringId>> found_;
};

/// Searches the workspace `folders`, the source path and the toolchains' folders, and matches all
/// of a profile's paths at once. docs/source.md has the rules.
SourceFiles find_sources(const Symbols& symbols, const std::vector<std::filesystem::path>& folders,
                         const PathSettings& settings = {}, const std::stop_token& stop = {},
                         const Toolchains& toolchains = Toolchains::installed());

/// The widest mapping that takes `recorded` to `local`, so that it finds the file's neighbours too.
PathMapping infer_mapping(std::string_view recorded, const std::filesystem::path& local,
                          const std::vector<std::filesystem::path>& folders);

}  // namespace emberline
