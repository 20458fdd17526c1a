#include "core/locate/source_files.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/locate/debuginfod_cache.h"
#include "core/locate/file_search.h"
#include "core/locate/matching.h"
#include "core/platform/environment.h"
#include "core/platform/files.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// Returns the folder as a normalized absolute path with no trailing separator.
fs::path plain_folder(const fs::path& folder) {
  std::error_code ignored;
  const fs::path plain = fs::absolute(folder, ignored).lexically_normal();
  return plain.has_filename() ? plain : plain.parent_path();
}

/// Returns the absolute paths that a path in a setting may mean. A relative path, or a path that
/// starts with `${workspaceFolder}`, has one meaning for each of the workspace `folders`.
Paths expand_setting(const std::string& setting, const Paths& folders) {
  constexpr std::string_view kWorkspace = "${workspaceFolder}";
  const fs::path home = platform::home_folder();
  if (setting.starts_with("~/") && !home.empty())
    return {plain_folder(home.string() + setting.substr(1))};
  const fs::path path =
      setting.starts_with(kWorkspace) ? "." + setting.substr(kWorkspace.size()) : setting;
  if (path.is_absolute() || folders.empty()) return {plain_folder(path)};
  Paths places;
  for (const fs::path& folder : folders) places.push_back(plain_folder(folder / path));
  return places;
}

/// Collects every recorded path of the profile, with only `functions` and `fetched` filled in.
std::map<StringId, Wanted> recorded_files(const Symbols& symbols) {
  std::map<StringId, Wanted> files;
  for (const Function& function : symbols.functions) {
    if (function.file != StringId::empty) files[function.file].functions.insert(function.name);
  }
  for (const Frame& frame : symbols.frames) {
    const Function& function = symbols.functions[frame.function];
    if (frame.file != function.file) files[frame.file].functions.insert(function.name);
  }
  Column<MappingId, std::uint8_t> has_fetched;
  for (const Mapping& mapping : symbols.mappings)
    has_fetched.add(debuginfod::has_sources(symbols.strings[mapping.build_id]) ? 1 : 0);
  for (const Frame& frame : symbols.frames) {
    const MappingId mapping = symbols.locations[frame.location].mapping;
    if (has_fetched[mapping] == 0 || !files[frame.file].fetched.empty()) continue;
    const fs::path file = debuginfod::source_file(
        symbols.strings[symbols.mappings[mapping].build_id], symbols.strings[frame.file]);
    if (is_file(file)) files[frame.file].fetched = {file};
  }
  files.erase(StringId::empty);
  return files;
}

/// The recorded path as a file of this machine, unless it is relative or is of another system.
Paths as_written(const RecordedPath& path) {
  return platform::is_local_path(path.text()) ? Paths{path.text()} : Paths{};
}

/// Applies the rules of "How files are found" in docs/source.md, in their order.
class Finder {
 public:
  Finder(const Paths& folders, const PathSettings& settings, const Toolchains& toolchains,
         std::set<fs::path> former = {})
      : folders_(folders),
        settings_(settings),
        toolchains_(toolchains),
        former_(std::move(former)) {
    for (const fs::path& folder : folders) roots_.push_back({plain_folder(folder), true});
    for (const std::string& setting : settings.source_path) {
      for (const fs::path& folder : expand_setting(setting, folders)) {
        roots_.push_back({folder, false});
      }
    }
  }

  /// Returns the real paths of the files under the roots that have one of the wanted names.
  std::set<fs::path> find(std::vector<Wanted>& wanted, const std::stop_token& stop) const {
    const FilesByName files = search(wanted, stop);
    const auto go_mods = files.find("go.mod");
    const GoModules modules(go_mods == files.end() ? std::vector<LocalFile>{} : go_mods->second);
    for (Wanted& one : wanted) {
      throw_if_stopped(stop);
      if (one.path.parts.empty()) continue;
      one.certain = accept_existing(one, mapped(one.path)) ||
                    accept_existing(one, trimmed(one.path)) || accept_as_written(one) ||
                    accept_existing(one, modules.find(one.path));
      // Another Go module's file must not match a workspace file that merely ends the same way.
      if (modules.is_foreign(one.path)) one.path.least_match = one.path.parts.size();
    }
    match_by_suffix(wanted, files);
    for (Wanted& one : wanted) {
      throw_if_stopped(stop);
      if (!one.certain && !one.files.empty() && !settings_.program_folder.empty())
        prefer_program_folder(one);
      if (!one.path.parts.empty() && (one.files.empty() || one.doubtful)) look_outside_roots(one);
    }
    std::set<fs::path> seen;
    for (const auto& [name, named] : files) {
      for (const LocalFile& file : named) seen.insert(file.real);
    }
    return seen;
  }

 private:
  /// Walks the search roots once for every file name that any of the paths could need.
  FilesByName search(const std::vector<Wanted>& wanted, const std::stop_token& stop) const {
    std::set<std::string, std::less<>> names;
    bool in_node_modules = false;
    for (const Wanted& one : wanted) {
      const RecordedPath& path = one.path;
      if (path.parts.empty()) continue;
      names.insert(to_lower(path.parts.back()));
      if (path.has_extension(".go")) names.insert("go.mod");
      if (is_class_path(path)) {
        for (const std::string& name : class_file_names(path)) names.insert(to_lower(name));
      }
      in_node_modules |= std::ranges::count(path.parts, "node_modules") > 0;
    }
    FilesByName files = search_files(roots_, names, in_node_modules, stop);
    for (const fs::path& path : former_) {
      const std::string name = to_lower(path.filename().string());
      if (!names.contains(name) || name == "go.mod") continue;
      if (LocalFile file = local_file(path, roots_); file.depth > 0)
        files[name].push_back(std::move(file));
    }
    return files;
  }

  bool exists(const fs::path& path) const {
    return is_file(path) || (!former_.empty() && former_.contains(real_path(path)));
  }

  /// Sets `one.files` to those of `paths` that exist. If none does, it changes nothing and returns
  /// false.
  bool accept_existing(Wanted& one, const Paths& paths) const {
    std::vector<LocalFile> files;
    for (const fs::path& path : paths) {
      if (!exists(path)) continue;
      LocalFile file = local_file(path, roots_);
      if (std::ranges::count(files, file.real, &LocalFile::real) == 0) files.push_back(file);
    }
    if (files.empty()) return false;
    one.files = std::move(files);
    one.doubtful = false;
    return true;
  }

  /// Appends the components of `path` from index `first` on to `folder`. For a Windows path, each
  /// component takes the letter case that it has on disk. The result need not exist.
  static fs::path below(fs::path folder, const RecordedPath& path, std::size_t first) {
    for (const std::string& part : std::span(path.parts).subspan(first)) {
      fs::path next = folder / part;
      std::error_code error;
      if (path.any_case && !fs::exists(next, error)) {
        for (fs::directory_iterator entry(folder, error);
             !error && entry != fs::directory_iterator(); entry.increment(error)) {
          if (path.same_name(part, entry->path().filename().string())) next = entry->path();
        }
      }
      folder = std::move(next);
    }
    return folder;
  }

  /// Applies the path mapping with the longest `from` among those that lead to an existing file. If
  /// several are equally long, the last in the settings wins.
  Paths mapped(const RecordedPath& path) const {
    Paths best;
    std::size_t longest = 0;
    for (const PathMapping& mapping : settings_.path_mappings) {
      const RecordedPath from = parse_path(mapping.from);
      if (!path.starts_with(from) || from.parts.size() < longest) continue;
      Paths files;
      for (const fs::path& to : expand_setting(mapping.to, folders_)) {
        fs::path file = below(to, path, from.parts.size());
        if (exists(file)) files.push_back(std::move(file));
      }
      if (files.empty()) continue;
      best = std::move(files);
      longest = from.parts.size();
    }
    return best;
  }

  /// Returns the first existing file found by removing a trim path and looking under each root.
  Paths trimmed(const RecordedPath& path) const {
    for (const std::string& setting : settings_.trim_path) {
      const RecordedPath prefix = parse_path(setting);
      if (prefix.parts.empty() || !path.starts_with(prefix)) continue;
      for (const SearchRoot& root : roots_) {
        const fs::path file = below(root.folder, path, prefix.parts.size());
        if (exists(file)) return {file};
      }
    }
    return {};
  }

  /// Accepts an absolute path that exists on this machine, if it is under a search root or is a
  /// library's. Any other file, and an installed Python package, may be a copy of code that the
  /// user has open in the workspace, so suffix matching is tried first.
  bool accept_as_written(Wanted& one) const {
    if (!accept_existing(one, as_written(one.path))) return false;
    const bool installed_copy = one.path.origin == Origin::python_package;
    if (one.files.front().depth > 0 || (one.path.origin != Origin::project && !installed_copy)) {
      return true;
    }
    one.files.clear();
    one.exists_elsewhere = !installed_copy;
    return false;
  }

  /// In a repository of many programs, each with its `main.go`, a file in the profiled program's
  /// own folder wins over any that matches no better.
  void prefer_program_folder(Wanted& one) const {
    const PathParts& parts = one.path.parts;
    const PathParts& found = one.files.front().parts;
    const auto matched = static_cast<std::size_t>(
        std::mismatch(parts.rbegin(), parts.rend(), found.rbegin(), found.rend()).first -
        parts.rbegin());
    const RecordedPath folder = parse_path(settings_.program_folder);
    if (one.path.origin != Origin::project || std::ranges::count(folder.parts, "..") > 0) return;
    for (std::size_t length = parts.size();
         length >= std::max({matched, one.path.least_match, std::size_t{1}}); --length) {
      Paths files;
      for (const fs::path& top : folders_) {
        const fs::path file =
            below(below(plain_folder(top), folder, 0), one.path, parts.size() - length);
        if (is_within(file, plain_folder(top))) files.push_back(file);
      }
      if (accept_existing(one, files)) return;
    }
  }

  /// The last resort for a path with no good match under the search roots: tries a download from
  /// debuginfod, then the path as written, then the toolchains' folders, then Bazel's output
  /// folders.
  void look_outside_roots(Wanted& one) const {
    const RecordedPath& path = one.path;
    if (accept_existing(one, one.fetched) || accept_existing(one, as_written(path))) return;
    const LibraryFiles installed = find_in_toolchains(path, toolchains_);
    if (accept_existing(one, installed.files)) {
      one.doubtful = installed.other_version;
    } else if (!path.absolute && path.parts.size() > 1) {
      // The walk skips Bazel's links, which are the only way to its generated and external files.
      for (const SearchRoot& root : roots_) {
        const fs::path links = root.folder / ("bazel-" + root.folder.filename().string());
        if (path.parts.front() == "bazel-out") accept_existing(one, {root.folder / path.text()});
        if (path.parts.front() == "external") accept_existing(one, {links / path.text()});
      }
    }
  }

  const Paths& folders_;
  const PathSettings& settings_;
  const Toolchains& toolchains_;
  /// The real paths of files that are treated as if they existed.
  std::set<fs::path> former_;
  std::vector<SearchRoot> roots_;
};

Resolution resolution_of(const Wanted& one, bool has_workspace) {
  Resolution resolution{.may_be_own =
                            !one.path.parts.empty() && (one.path.origin == Origin::project ||
                                                        one.path.origin == Origin::python_package)};
  if (one.files.size() == 1 && !one.doubtful) {
    const LocalFile& file = one.files.front();
    resolution.file = file.real;
    resolution.shown = file.path;
    resolution.in_searched_folder = file.depth > 0;
    // Bazel records the files of other repositories under `external`.
    const bool external = !one.path.absolute && one.path.parts.front() == "external";
    resolution.own = has_workspace ? file.own() && !external : one.path.origin == Origin::project;
  } else {
    for (const LocalFile& file : one.files) resolution.candidates.push_back(file.path);
    std::ranges::sort(resolution.candidates);
  }
  return resolution;
}

SourceFiles resolve_all(const Symbols& symbols, const Finder& finder, bool has_workspace,
                        const std::stop_token& stop) {
  std::map<StringId, Wanted> files = recorded_files(symbols);
  std::vector<RecordedPath> paths;
  paths.reserve(files.size());
  for (const auto& [id, one] : files) paths.push_back(parse_path(symbols.strings[id]));
  classify(paths);
  std::vector<Wanted> wanted;
  for (auto& [id, one] : files) {
    one.path = std::move(paths[wanted.size()]);
    wanted.push_back(std::move(one));
  }

  std::set<fs::path> seen = finder.find(wanted, stop);

  std::map<StringId, Resolution> resolutions;
  for (const auto& [id, unused] : files) {
    resolutions.emplace(id, resolution_of(wanted[resolutions.size()], has_workspace));
  }
  return SourceFiles(std::move(resolutions), std::move(seen));
}

}  // namespace

SourceFiles::SourceFiles(std::map<StringId, Resolution> resolutions, std::set<fs::path> seen)
    : seen_(std::move(seen)), resolutions_(std::move(resolutions)) {
  for (const auto& [recorded, resolution] : resolutions_) {
    if (!resolution.file.empty()) found_[resolution.file].push_back(recorded);
  }
}

const Resolution& SourceFiles::resolution(StringId recorded) const {
  static const Resolution none;
  const auto found = resolutions_.find(recorded);
  return found == resolutions_.end() ? none : found->second;
}

std::vector<StringId> SourceFiles::recorded_paths(const fs::path& local) const {
  const auto found = found_.find(real_path(local));
  return found == found_.end() ? std::vector<StringId>{} : found->second;
}

std::vector<StringId> SourceFiles::own_files() const {
  std::vector<StringId> own;
  for (const auto& [recorded, resolution] : resolutions_) {
    if (resolution.own) own.push_back(recorded);
  }
  return own;
}

SourceFiles find_sources(const Symbols& symbols, const Paths& folders, const PathSettings& settings,
                         const std::stop_token& stop, const Toolchains& toolchains) {
  return resolve_all(symbols, Finder(folders, settings, toolchains), !folders.empty(), stop);
}

Paths find_files(const std::vector<std::string>& recorded, const Paths& folders,
                 const PathSettings& settings, const std::stop_token& stop) {
  std::vector<RecordedPath> paths(recorded.size());
  std::ranges::transform(recorded, paths.begin(), parse_path);
  classify(paths);
  std::vector<Wanted> wanted(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) wanted[i].path = std::move(paths[i]);
  const Toolchains none;
  Finder(folders, settings, none).find(wanted, stop);
  Paths files;
  for (const Wanted& one : wanted) files.push_back(resolution_of(one, true).file);
  return files;
}

std::map<StringId, fs::path> find_former_sources(const Symbols& symbols, const SourceFiles& found,
                                                 const Paths& folders, const PathSettings& settings,
                                                 const std::set<fs::path>& former,
                                                 const std::stop_token& stop) {
  std::map<StringId, fs::path> paths;
  if (former.empty()) return paths;
  const Toolchains none;
  const SourceFiles again =
      resolve_all(symbols, Finder(folders, settings, none, former), true, stop);
  for (const auto& [id, resolution] : again.resolutions()) {
    if (resolution.own && former.contains(resolution.file) && found.local_file(id).empty())
      paths[id] = resolution.file;
  }
  return paths;
}

PathMapping infer_mapping(std::string_view recorded, const fs::path& local, const Paths& folders) {
  RecordedPath from = parse_path(recorded);
  if (from.parts.empty())
    throw bad_field("recorded", quoted_excerpt(recorded) + " does not name a file");
  fs::path to = local.lexically_normal();
  // Drop the components that both paths end with, but do not climb out of a workspace folder.
  const auto is_folder = [&](const fs::path& folder) {
    return is_within(plain_folder(folder), to);
  };
  while (!from.parts.empty() && from.same_name(from.parts.back(), to.filename().string()) &&
         std::ranges::none_of(folders, is_folder)) {
    from.parts.pop_back();
    to = to.parent_path();
  }
  // A relative path also works for other people who share the workspace's settings.
  if (folders.size() == 1 && is_within(to, plain_folder(folders.front()))) {
    to = to.lexically_relative(plain_folder(folders.front()));
  }
  return {from.text(), to.generic_string()};
}

}  // namespace emberline
