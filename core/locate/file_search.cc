#include "core/locate/file_search.h"

#include <algorithm>
#include <deque>
#include <functional>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/platform/system.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Bounds the walk when the workspace is a home folder or a whole disk. The walk is breadth first,
/// so the files that it misses are the deepest.
constexpr std::size_t kMostEntries = 3'000'000;

/// One walk through all folders under some roots.
class FolderWalk {
 public:
  using Visit = std::function<void(const fs::directory_entry&)>;

  /// `visit` is given every entry that is not a folder.
  FolderWalk(const std::vector<SearchRoot>& roots, bool in_node_modules, Visit visit)
      : roots_(roots), visit_(std::move(visit)), in_node_modules_(in_node_modules) {}

  void run(const std::stop_token& stop) {
    for (const SearchRoot& root : roots_) {
      if (entered_.insert(real_roots_.emplace_back(real_path(root.folder))).second)
        folders_.push_back(root.folder);
    }
    // Linked folders are visited last, so that a file that can also be reached without a link is
    // found under that path.
    while ((!folders_.empty() || !links_.empty()) && entries_ < kMostEntries) {
      throw_if_stopped(stop);
      std::deque<fs::path>& queue = folders_.empty() ? links_ : folders_;
      const fs::path folder = std::move(queue.front());
      queue.pop_front();
      if (&queue == &folders_ || leads_somewhere_new(folder)) list(folder);
    }
  }

 private:
  /// Whether the link's target neither contains nor lies in a tree that the walk has entered. If
  /// so, the target is recorded as entered. This prevents cycles and duplicates.
  bool leads_somewhere_new(const fs::path& link) {
    const fs::path target = real_path(link);
    // In the order of paths, a folder comes just before all that is in it. The entries do not
    // contain one another, roots apart, so only the two neighbours and the roots can matter.
    const auto after = entered_.lower_bound(target);
    const bool seen = (after != entered_.end() && is_within(*after, target)) ||
                      (after != entered_.begin() && is_within(target, *std::prev(after))) ||
                      std::ranges::any_of(real_roots_, [&](const fs::path& root) {
                        return is_within(target, root);
                      });
    return !seen && entered_.insert(target).second;
  }

  bool is_skipped(std::string_view name) const {
    return name == ".git" || name == ".hg" || name == ".svn" || name == ".jj" ||
           name == "__pycache__" || (name == "node_modules" && !in_node_modules_);
  }

  void list(const fs::path& folder) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      ++entries_;
      const std::string name = entry->path().filename().string();
      std::error_code ignored;
      if (!entry->is_directory(ignored)) {
        visit_(*entry);
      } else if (is_skipped(name)) {
        continue;
      } else if (!entry->is_symlink(ignored)) {
        folders_.push_back(entry->path());
      } else if (!name.starts_with("bazel-")) {  // Bazel's links mirror the workspace.
        links_.push_back(entry->path());
      }
    }
  }

  const std::vector<SearchRoot>& roots_;
  Visit visit_;
  bool in_node_modules_;
  std::deque<fs::path> folders_;
  std::deque<fs::path> links_;
  /// The real paths of the roots and of the links that were followed.
  std::set<fs::path> entered_;
  std::vector<fs::path> real_roots_;
  std::size_t entries_ = 0;
};

PathParts parts_of(const fs::path& path) {
  PathParts parts;
  for (const fs::path& part : path.relative_path()) parts.push_back(part.string());
  return parts;
}

}  // namespace

FilesByName search_files(const std::vector<SearchRoot>& roots,
                         const std::set<std::string, std::less<>>& names, bool in_node_modules,
                         const std::stop_token& stop) {
  FilesByName found;
  if (names.empty()) return found;
  FolderWalk(roots, in_node_modules, [&](const fs::directory_entry& entry) {
    std::string key = to_lower(entry.path().filename().string());
    std::error_code ignored;
    if (names.contains(key) && entry.is_regular_file(ignored))
      found[std::move(key)].push_back(local_file(entry.path(), roots));
  }).run(stop);
  return found;
}

std::vector<fs::path> own_files_under(const std::vector<fs::path>& folders,
                                      const std::stop_token& stop) {
  std::vector<fs::path> found;
  for (const fs::path& folder : folders) {
    FolderWalk({{folder}}, false, [&](const fs::directory_entry& entry) {
      RecordedPath below{.parts = parts_of(entry.path().lexically_relative(folder))};
      classify_by_folder(below);
      std::error_code ignored;
      if (below.inner == 0 && entry.is_regular_file(ignored)) found.push_back(entry.path());
    }).run(stop);
  }
  std::ranges::sort(found);
  return found;
}

LocalFile local_file(const fs::path& path, const std::vector<SearchRoot>& roots) {
  LocalFile file{.path = path.lexically_normal(), .real = real_path(path)};
  for (const SearchRoot& root : roots) {
    if (!is_within(file.path, root.folder)) {
      // The root may be a symbolic link. Spell the path by way of the root, as the editor does, or
      // the editor would open the file a second time under another name.
      const fs::path real_root = real_path(root.folder);
      if (!is_within(file.real, real_root)) continue;
      file.path = root.folder / file.real.lexically_relative(real_root);
    }
    RecordedPath below{.parts = parts_of(file.path.lexically_relative(root.folder))};
    classify_by_folder(below);
    file.depth = below.parts.size();
    file.inner = below.inner;
    file.in_workspace = root.own;
    break;
  }
  file.parts = parts_of(file.path);
  return file;
}

fs::path real_path(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const auto is_same = [](const fs::path& a, const fs::path& b) {
    // Editors and tools disagree even on the case of a drive's letter.
    return platform::kIsWindows ? to_lower(a.generic_string()) == to_lower(b.generic_string())
                                : a == b;
  };
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end(), is_same).first ==
         folder.end();
}

}  // namespace emberline
