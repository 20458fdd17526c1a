#include "core/locate/toolchains.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/platform/environment.h"
#include "core/platform/files.h"
#include "core/platform/system.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

fs::path variable(const char* name, const fs::path& fallback = {}) {
  const std::string value = platform::variable(name);
  return value.empty() ? fallback : fs::path(value);
}

/// Lists the entries of `folder` whose names start with `prefix`, sorted. Errors end the list.
Paths children(const fs::path& folder, std::string_view prefix = "") {
  Paths paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with(prefix)) paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

/// Returns the word after `keyword` on the first line of `file` that starts with `keyword`, without
/// quotes or a semicolon. Returns "" if there is no such line or the file cannot be read.
std::string declared_name(const fs::path& file, std::string_view keyword) {
  const std::string text = read_source(file).value_or("");
  for (std::string_view line : split_lines(text)) {
    line = trim(line);
    if (!line.starts_with(keyword)) continue;
    line = trim(line.substr(keyword.size()));
    if (line.starts_with('"')) line.remove_prefix(1);
    return std::string(line.substr(0, line.find_first_of(" \t;\"")));
  }
  return {};
}

/// Spells a path as Go's module cache does, with `!a` for each `A` before the `@` of the version.
/// `path` must contain an `@`.
std::string escape_module(std::string_view path) {
  const std::size_t version = path.find('@');
  std::string escaped;
  for (const char letter : path.substr(0, version)) {
    const bool upper = std::isupper(static_cast<unsigned char>(letter)) != 0;
    escaped += upper ? "!" + to_lower({&letter, 1}) : std::string(1, letter);
  }
  return escaped.append(path.substr(version));
}

/// Turns a path in the module cache into an import path: `x.org/!foo@v1.2.0/a.go` becomes
/// `x.org/Foo/a.go`.
std::string without_version(std::string path) {
  const std::size_t version = path.find("@v");
  if (version != std::string::npos) path.erase(version, path.find('/', version) - version);
  for (std::size_t at = path.find('!'); at < path.size() - 1; at = path.find('!', at)) {
    path.replace(at, 2, 1,
                 static_cast<char>(std::toupper(static_cast<unsigned char>(path[at + 1]))));
  }
  return path;
}

/// Rust records its library as `/rustc/COMMIT/library/…`. The rustup toolchain whose manifest names
/// that commit wins. Next come toolchains whose commit cannot be checked, and last those of other
/// versions.
LibraryFiles find_rust_standard(const RecordedPath& path, const Toolchains& toolchains) {
  const std::string commit = path.parts.front() == "rustc" ? path.parts[1] : "";
  LibraryFiles others{.other_version = true};
  LibraryFiles possible;
  for (const fs::path& toolchain : children(toolchains.rustup_home / "toolchains")) {
    const fs::path file = toolchain / "lib/rustlib/src/rust" / join_parts(path.inner_parts());
    if (!is_file(file)) continue;
    const auto manifest = read_source(toolchain / "lib/rustlib/multirust-channel-manifest.toml");
    if (!manifest || commit.empty()) {
      possible.files.push_back(file);
    } else if (manifest->find(commit) != std::string::npos) {
      return {{file}};
    } else {
      others.files.push_back(file);
    }
  }
  return possible.files.empty() ? others : possible;
}

void append(Paths& to, const Paths& more) { to.insert(to.end(), more.begin(), more.end()); }

Paths usual_go_roots() {
  switch (platform::kSystem) {
    case platform::System::windows:
      return {variable("ProgramFiles", "C:/Program Files") / "Go"};
    case platform::System::macos:
      return {"/usr/local/go", "/opt/homebrew/opt/go/libexec", "/usr/local/opt/go/libexec"};
    default:
      return {"/usr/local/go", "/usr/lib/go"};
  }
}

/// Where the user's own packages are, and then where Python's installers put it.
Paths usual_python_prefixes(const fs::path& home) {
  Paths prefixes;
  if (platform::kIsWindows) {
    append(prefixes, children(variable("APPDATA", home) / "Python", "Python3"));
    append(prefixes, children(variable("LOCALAPPDATA", home) / "Programs/Python", "Python3"));
    append(prefixes, children(variable("ProgramFiles", home), "Python3"));
    return prefixes;
  }
  if (platform::kSystem == platform::System::macos) {
    for (const fs::path& folder :
         {home / "Library/Python", fs::path("/opt/homebrew/Frameworks/Python.framework/Versions"),
          fs::path("/Library/Frameworks/Python.framework/Versions")}) {
      append(prefixes, children(folder, "3."));
    }
    prefixes.emplace_back("/opt/homebrew");
  }
  append(prefixes, {home / ".local", "/usr/local", "/usr"});
  return prefixes;
}

/// Turns `python3.12` into `Python312`.
std::string windows_name(std::string version) {
  std::erase(version, '.');
  return "P" + version.substr(1);
}

/// Returns the folders that may hold an installed package or a standard module. A standard module
/// is looked for only in the version of Python that its path names, if it names one.
Paths python_folders(const RecordedPath& path, const Toolchains& toolchains) {
  const auto version = std::ranges::find_if(
      path.parts, [](const std::string& part) { return part.starts_with("python3."); });
  Paths folders;
  for (const fs::path& prefix : toolchains.python_prefixes) {
    // On Windows, the library is `Lib` in the prefix, and the prefix is named after the version.
    if (path.origin != Origin::python_standard) {
      append(folders, {prefix / "Lib/site-packages", prefix / "site-packages"});
    } else if (version == path.parts.end() || prefix.filename() == windows_name(*version)) {
      folders.push_back(prefix / "Lib");
    }
    for (const fs::path& python : children(prefix / "lib", "python")) {
      if (python.filename().string().starts_with("python2")) continue;
      if (path.origin != Origin::python_standard) {
        folders.push_back(python / "site-packages");
        folders.push_back(python / "dist-packages");
      } else if (version == path.parts.end() || python.filename() == *version) {
        folders.push_back(python);
      }
    }
  }
  return folders;
}

}  // namespace

Toolchains Toolchains::installed() {
  const fs::path home = platform::home_folder();
  Toolchains found;
  found.go_roots = {variable("GOROOT")};
  for (const std::string& folder : platform::split_path_list(platform::variable("PATH"))) {
    const fs::path go = platform::program_in(folder, "go");
    if (go.empty()) continue;
    // The program is `GOROOT/bin/go`, or `PREFIX/bin/go` where GOROOT is `PREFIX/go`.
    const fs::path prefix = real_path(go).parent_path().parent_path();
    found.go_roots.insert(found.go_roots.end(), {prefix, prefix / "go"});
  }
  append(found.go_roots, usual_go_roots());
  const std::vector<std::string> go_path = platform::split_path_list(platform::variable("GOPATH"));
  const fs::path go_folder = go_path.empty() ? home / "go" : fs::path(go_path.front());
  found.go_module_cache = variable("GOMODCACHE", go_folder / "pkg/mod");
  found.cargo_home = variable("CARGO_HOME", home / ".cargo");
  found.rustup_home = variable("RUSTUP_HOME", home / ".rustup");
  found.python_prefixes = {variable("VIRTUAL_ENV"), variable("CONDA_PREFIX")};
  append(found.python_prefixes, usual_python_prefixes(home));
  std::erase(found.go_roots, fs::path());
  std::erase(found.python_prefixes, fs::path());
  return found;
}

LibraryFiles find_in_toolchains(const RecordedPath& path, const Toolchains& toolchains) {
  std::string inner = join_parts(path.inner_parts());
  Paths folders;
  switch (path.origin) {
    case Origin::go_standard:
      for (const fs::path& root : toolchains.go_roots) folders.push_back(root / "src");
      break;
    case Origin::go_module:
      folders = {toolchains.go_module_cache};
      inner = escape_module(inner);
      break;
    case Origin::cargo_crate:
      folders = children(toolchains.cargo_home / "registry/src");
      break;
    case Origin::rust_standard:
      return find_rust_standard(path, toolchains);
    case Origin::python_package:
    case Origin::python_standard:
      folders = python_folders(path, toolchains);
      break;
    default:
      break;
  }
  // The folders are in order of preference, so the first file found wins.
  for (const fs::path& folder : folders) {
    if (is_file(folder / inner)) return {{folder / inner}};
  }
  return {};
}

bool is_library_source(const fs::path& file, const Toolchains& toolchains) {
  Paths folders{toolchains.go_module_cache, toolchains.cargo_home / "registry/src",
                toolchains.rustup_home / "toolchains", "/usr/include"};
  for (const fs::path& root : toolchains.go_roots) {
    if (is_file(root / "src/runtime/proc.go")) folders.push_back(root / "src");
  }
  for (const fs::path& prefix : toolchains.python_prefixes) {
    append(folders, children(prefix / "lib", "python"));
    append(folders, {prefix / "site-packages",
                     prefix / (platform::kIsWindows ? "Lib" : "Lib/site-packages")});
  }
  return std::ranges::any_of(folders, [&](const fs::path& folder) {
    return folder.is_absolute() && is_within(file, real_path(folder));
  });
}

GoModules::GoModules(const std::vector<LocalFile>& go_mod_files) {
  for (const LocalFile& file : go_mod_files) {
    const std::string name = declared_name(file.path, "module ");
    if (!name.empty()) modules_.emplace_back(name + "/", file.path.parent_path());
  }
}

Paths GoModules::find(const RecordedPath& path) const {
  if (path.origin == Origin::project && path.absolute) return {};
  const std::string name = path.origin == Origin::project
                               ? path.text()
                               : without_version(join_parts(path.inner_parts()));
  Paths sources;
  Paths vendored;
  for (const auto& [module, folder] : modules_) {
    const bool standard = module == "std/" && path.origin == Origin::go_standard;
    // A path with a version was built from the module cache, not from the workspace's copy.
    if (standard || (name.starts_with(module) && path.origin != Origin::go_module)) {
      sources.push_back(folder / name.substr(standard ? 0 : module.size()));
    }
    vendored.push_back(folder / "vendor" / name);
  }
  for (Paths* paths : {&sources, &vendored}) {
    std::erase_if(*paths, [](const fs::path& file) { return !is_file(file); });
  }
  return sources.empty() ? vendored : sources;
}

bool GoModules::is_foreign(const RecordedPath& path) const {
  return !modules_.empty() && !path.absolute && path.has_extension(".go") &&
         path.parts.size() > 1 && path.parts.front().find('.') != std::string::npos &&
         std::ranges::none_of(
             modules_, [&](const auto& module) { return path.text().starts_with(module.first); });
}

bool is_class_path(const RecordedPath& path) {
  return !path.absolute && path.has_extension(".java");
}

std::vector<std::string> class_file_names(const RecordedPath& path) {
  const std::string name = fs::path(path.parts.back()).stem().string();
  // Kotlin puts the top-level functions of Main.kt in the class MainKt.
  const std::string kotlin = name.ends_with("Kt") ? name.substr(0, name.size() - 2) : name;
  return {name + ".java", kotlin + ".kt", name + ".scala", name + ".groovy"};
}

bool is_in_package(const LocalFile& file, const RecordedPath& path) {
  const std::string folders = join_parts(std::span(path.parts).first(path.parts.size() - 1));
  std::string package = declared_name(file.path, "package ");
  std::ranges::replace(package, '.', '/');
  // Some profilers give a base name alone, and some the path from the project's root.
  return folders.empty() || package == folders ||
         (file.path.parent_path().generic_string().ends_with("/" + folders) &&
          ("/" + folders).ends_with(package));
}

bool is_python_root(const fs::path& folder) {
  return folder.filename() == "src" || is_file(folder / "pyproject.toml") ||
         is_file(folder / "setup.py") || is_file(folder / "setup.cfg");
}

}  // namespace emberline
