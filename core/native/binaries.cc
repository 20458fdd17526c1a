#include "core/native/binaries.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/uri.h"
#include "core/locate/debuginfod_cache.h"
#include "core/platform/environment.h"
#include "core/platform/files.h"

namespace emberline::native {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

const char* const kSystemDebug = "/usr/lib/debug";
/// Where the debug file is in the `.dSYM` folder of a Mach-O file.
const char* const kInDebugBundle = "Contents/Resources/DWARF";

void append(Paths& to, const Paths& more) { to.insert(to.end(), more.begin(), more.end()); }

/// The home folder. If it is unknown this is `/`, since an empty path would mean the current
/// folder.
fs::path home() { return fs::path("/") / platform::home_folder(); }

/// Compares build ids without their trailing zeros, because perf pads short ids. An empty `a`
/// matches nothing.
bool is_same_id(std::string_view a, std::string_view b) {
  const auto bare = [](std::string_view id) { return id.substr(0, id.find_last_not_of('0') + 1); };
  return !a.empty() && bare(a) == bare(b);
}

bool has_id(const ObjectFile& object, std::string_view id) {
  return is_same_id(object.build_id, id) || is_same_id(object.pdb_id, id);
}

/// Returns the paths that pprof tries for a binary under one folder of PPROF_BINARY_PATH, in order.
Paths pprof_candidates(const fs::path& folder, const fs::path& recorded, const std::string& id) {
  const fs::path path = recorded.relative_path();
  const std::string base = path.filename().string();
  Paths paths;
  if (!id.empty()) {
    paths.push_back(folder / id / base);
    std::error_code error;
    for (fs::directory_iterator entry(folder / id, error); !error && entry != end(entry);
         entry.increment(error)) {
      paths.push_back(entry->path());
    }
    const fs::path split_id = fs::path(id.substr(0, 2)) / (id.substr(2) + ".debug");
    append(paths, {folder / path / id, folder / split_id, folder / ".build-id" / split_id});
  }
  append(paths, {folder / base, folder / path, folder / (base + ".debug"),
                 folder / (path.string() + ".debug"),
                 folder / path.parent_path() / ".debug" / (base + ".debug"),
                 folder / "usr/lib/debug" / path.parent_path() / (base + ".debug")});
  return paths;
}

/// Returns the paths of the copies that `perf record` keeps in `~/.debug`, which survive a rebuild,
/// of the system's debug file, and of downloads from debuginfod.
Paths by_build_id(const std::string& id) {
  if (id.empty()) return {};
  const fs::path entry = fs::path(".build-id") / id.substr(0, 2) / id.substr(2);
  Paths paths{home() / ".debug" / entry / "elf", home() / ".debug" / entry / "debug",
              kSystemDebug / fs::path(entry.string() + ".debug")};
  if (const fs::path fetched = debuginfod::build_folder(id); !fetched.empty())
    append(paths, {fetched / "executable", fetched / "debuginfo"});
  return paths;
}

std::string why_refused(const ObjectFile& object, const std::string& build_id) {
  if (build_id.empty()) {
    return object.path.string() +
           " holds several architectures, and the profile does not say which ran; extract that one "
           "with `lipo -thin`";
  }
  return fmt::format("{} is another build: its build id is {}, and the profile's is {}",
                     object.path.string(), object.build_id.empty() ? "missing" : object.build_id,
                     build_id);
}

}  // namespace

bool is_on_disk(std::string_view file) {
  const std::string_view name = base_name(file);
  return !name.empty() && file != "//anon" && !file.starts_with("/dev/") &&
         !file.starts_with("/memfd:") && !name.starts_with('[') &&
         !name.starts_with("linux-vdso") && !name.ends_with(".map") && file.find('\0') == file.npos;
}

bool is_jar(const fs::path& path) {
  return (path.extension() == ".jar" || path.extension() == ".war") && is_file(path);
}

std::string build_id_of(const Symbols& symbols, MappingId id) {
  const std::string text = to_lower(symbols.strings[symbols.mappings[id].build_id]);
  return text.size() > 2 && text.find_first_not_of("0123456789abcdef") == text.npos ? text : "";
}

BinaryFinder::BinaryFinder(const Symbols& symbols, const BinarySearch& search, std::stop_token stop)
    : symbols_(symbols), search_(search), stop_(std::move(stop)) {
  for (const std::string& given : search.options.binaries) {
    const fs::path path = uri_to_path(given);
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      given_folders_.push_back(path.extension() == ".dSYM" ? path / kInDebugBundle : path);
    } else if (const std::vector<ObjectFile> objects = read_objects(path); !objects.empty()) {
      given_.insert(given_.end(), objects.begin(), objects.end());
    } else if (!is_jar(path) && (path.extension() != ".pdb" || !is_file(path))) {
      unusable_.push_back(path.string());
    }
  }
  for (std::string& folder : platform::split_path_list(platform::variable("PPROF_BINARY_PATH"))) {
    usual_folders_.emplace_back(std::move(folder));
  }
  if (usual_folders_.empty()) usual_folders_.push_back(home() / "pprof/binaries");
}

/// Returns the files named by the user that fit this mapping by build id or name. As in pprof, a
/// file that fits no other mapping is taken to be the main program, which is mapping 1.
Paths BinaryFinder::given_for(MappingId id) const {
  Paths paths;
  for (const ObjectFile& object : given_) {
    const auto fits = [&](MappingId mapping) {
      const std::string name(base_name(symbols_.strings[symbols_.mappings[mapping].file]));
      return has_id(object, build_id_of(symbols_, mapping)) || object.path.filename() == name ||
             object.path.filename() == name + ".debug";
    };
    bool is_main_program = index_of(id) == 1;
    for (const MappingId other : ids(symbols_.mappings, 2)) {
      is_main_program = is_main_program && !fits(other);
    }
    if (is_main_program || fits(id)) paths.push_back(object.path);
  }
  return paths;
}

/// Returns the workspace's files of this name. One walk looks for the names of all the mappings.
Paths BinaryFinder::in_workspace(const std::string& name) {
  if (!workspace_) {
    std::set<std::string, std::less<>> names;
    for (const Mapping& mapping : symbols_.mappings) {
      names.insert(to_lower(base_name(symbols_.strings[mapping.file])));
    }
    std::vector<SearchRoot> roots;
    roots.reserve(search_.folders.size());
    for (const fs::path& folder : search_.folders) roots.push_back({folder});
    workspace_ = search_files(roots, names, false, stop_);
  }
  Paths paths;
  for (const LocalFile& file : (*workspace_)[to_lower(name)]) paths.push_back(file.path);
  std::ranges::sort(paths);
  return paths;
}

/// Returns a debug file with the same build id as `code`, or `code` itself if it has lines or there
/// is no such file. Without a build id nothing is searched: the tools then follow `.gnu_debuglink`
/// themselves, and verify its checksum.
ObjectFile BinaryFinder::debug_file(const ObjectFile& code, const Paths& candidates) const {
  if (code.has_lines || code.build_id.size() <= 2) return code;
  Paths paths = candidates;
  for (const ObjectFile& object : given_) paths.push_back(object.path);
  const fs::path folder = code.path.parent_path();
  for (const fs::path& name :
       {fs::path(code.debug_link).filename(), fs::path(code.path.filename().string() + ".debug")}) {
    append(paths,
           {folder / name, folder / ".debug" / name, kSystemDebug / folder.relative_path() / name});
  }
  paths.push_back(fs::path(code.path).concat(".dSYM") / kInDebugBundle / code.path.filename());
  for (const Paths* folders : {&given_folders_, &usual_folders_}) {
    for (const fs::path& top : *folders) {
      append(paths, pprof_candidates(top, code.path, code.build_id));
    }
  }
  append(paths, by_build_id(code.build_id));
  for (const fs::path& path : paths) {
    for (const ObjectFile& object : read_objects(path)) {
      if (object.has_lines && object.build_id == code.build_id) return object;
    }
  }
  return code;
}

std::optional<Binary> BinaryFinder::find(MappingId id, bool walk) {
  throw_if_stopped(stop_);
  const Mapping& mapping = symbols_.mappings[id];
  const std::string recorded(symbols_.strings[mapping.file]);
  const std::string name(base_name(recorded));
  const std::string build_id = build_id_of(symbols_, id);
  failure_ = recorded.empty() ? "the program is not named" : recorded + " was not found";

  // The best file so far, ranked by whether it has code and then by whether its build id or layout
  // fits the mapping. An earlier file wins a tie.
  std::optional<std::pair<std::pair<bool, bool>, ObjectFile>> best;
  bool refused = false;
  Paths tried;
  // Updates `best`, and returns true once no other file could rank higher.
  const auto try_paths = [&](const Paths& paths) {
    for (const fs::path& path : paths) {
      const std::vector<ObjectFile> objects = read_objects(path);
      if (objects.empty()) continue;
      tried.push_back(path);
      const auto found = std::ranges::find_if(objects, [&](const ObjectFile& object) {
        return build_id.empty() ? objects.size() == 1 : has_id(object, build_id);
      });
      if (found != objects.end()) {
        const std::pair rank(found->has_code,
                             !build_id.empty() || has_same_layout(*found, mapping));
        if (!best || rank > best->first) best = {rank, *found};
      } else if (!std::exchange(refused, true)) {
        failure_ = why_refused(objects.front(), build_id);
      }
    }
    return best && best->first == std::pair(true, true);
  };

  // Without a build id, a file that the user named is accepted even if its layout does not fit. If
  // it is only a debug file, the search goes on for the code.
  const bool settled =
      try_paths(given_for(id)) || (best && best->second.has_code && build_id.empty());
  if (!settled && is_on_disk(recorded)) {
    Paths paths;
    for (const Paths* folders : {&given_folders_, &usual_folders_}) {
      for (const fs::path& top : *folders) append(paths, pprof_candidates(top, recorded, build_id));
    }
    const bool is_relative = !fs::path(recorded).has_root_path();
    if (is_relative || platform::is_local_path(recorded)) paths.emplace_back(recorded);
    for (const fs::path& input : search_.inputs) {
      paths.push_back(input.parent_path() / name);
      if (is_relative) paths.push_back(input.parent_path() / recorded);
    }
    append(paths, by_build_id(build_id));
    if (!try_paths(paths) && walk) try_paths(in_workspace(name));
  }
  if (!best) return std::nullopt;
  return Binary{best->second, debug_file(best->second, tried)};
}

}  // namespace emberline::native
