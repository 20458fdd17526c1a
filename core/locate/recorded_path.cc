#include "core/locate/recorded_path.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "core/base/text.h"
#include "core/io/uri.h"

namespace emberline {
namespace {

// Each list below is words separated by spaces, for `is_one_of`.

/// Top-level folders of Go's standard library.
constexpr std::string_view kGoStandard =
    "archive bufio bytes cmp compress context crypto embed encoding errors expvar flag fmt hash "
    "html image io iter log maps math mime net os path plugin reflect regexp runtime slices sort "
    "strconv strings sync syscall testing time unicode unique weak";
/// Top-level folders of Go's standard library whose names are also common in projects.
constexpr std::string_view kGoStandardOrOwn =
    "cmd container database debug go index internal text vendor";
/// Modules of Python's standard library. py-spy records their paths without the library's folder,
/// as in `json/decoder.py`, so only the name identifies them.
constexpr std::string_view kPythonStandard =
    "_collections_abc _weakrefset abc argparse ast asyncio base64 bisect calendar codecs "
    "collections concurrent configparser contextlib copy csv ctypes dataclasses datetime decimal "
    "difflib email encodings enum fnmatch fractions functools genericpath glob gzip hashlib heapq "
    "hmac html http importlib inspect io ipaddress json linecache logging multiprocessing numbers "
    "operator os pathlib pickle pkgutil platform posixpath pprint queue random re runpy secrets "
    "selectors shutil signal site socket socketserver sqlite3 ssl statistics string subprocess "
    "tarfile tempfile textwrap threading tokenize traceback types typing unittest urllib uuid "
    "warnings weakref xml zipfile";
/// Top-level folders of glibc's source tree, to which its debug information is relative.
constexpr std::string_view kGlibcFolders =
    "csu ctype dirent dlfcn elf gmon iconv intl io libio locale malloc math misc nptl nss posix "
    "resolv setjmp signal socket stdio-common stdlib string sysdeps time wcsmbs";
/// Folders that hold only libraries.
constexpr std::string_view kLibraryFolders =
    "vendor third_party third-party thirdparty 3rdparty _deps .conan .conan2 vcpkg_installed "
    "gems .m2 .gradle .nuget .julia Cellar";

bool is_one_of(std::string_view word, std::string_view words) {
  for (std::size_t at = words.find(word); !word.empty() && at != std::string_view::npos;
       at = words.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
      return true;
    }
  }
  return false;
}

bool has_drive(std::string_view text) {
  return text.size() >= 2 && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
         text[1] == ':' && (text.size() == 2 || text[2] == '/');
}

/// Returns the path of a URL, and any other text unchanged. Except for a `file:` URL, the result is
/// relative: `webpack://app/./src/a.ts` gives `./src/a.ts`.
std::string without_scheme(std::string_view text) {
  if (text.starts_with("file:")) return uri_to_path_text(text);
  const std::size_t scheme = text.find("://");
  if (scheme == std::string_view::npos || scheme < 2) return std::string(text);
  const std::size_t path = text.find('/', scheme + 3);
  if (path == std::string_view::npos) return {};
  text.remove_prefix(path + 1);
  return percent_decoded(text.substr(0, text.find_first_of("?#")));
}

/// Makes a path relative to the workspace if it lies in one of the mirrors of the workspace in
/// which Bazel runs compilers and programs: `/proc/self/cwd`, `execroot/NAME` or
/// `X.runfiles/_main`.
void leave_bazel_sandbox(RecordedPath& path) {
  PathParts& parts = path.parts;
  std::size_t root = path.text().starts_with("/proc/self/cwd/") ? 3 : 0;
  for (std::size_t at = 0; at + 2 < parts.size(); ++at) {
    if (parts[at] == "execroot") root = at + 2;
    if (parts[at].ends_with(".runfiles") && is_one_of(parts[at + 1], "_main __main__")) {
      root = at + 2;
    }
  }
  if (root == 0) return;
  parts.erase(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(root));
  path.absolute = false;
}

/// Marks `path` as a library's file whose name within the library starts at component `first`. A
/// local file must match that name and `folders_above` more components. It must always match at
/// least two, because a base name alone proves nothing.
void mark(RecordedPath& path, Origin origin, std::size_t first, std::size_t folders_above = 0) {
  path.origin = origin;
  path.inner = path.parts.size() - first;
  path.least_match = std::max<std::size_t>(path.inner + folders_above, 2);
}

bool is_python_version(std::string_view part) {
  return part.starts_with("python2.") || part.starts_with("python3") || part.starts_with("Python3");
}

/// Marks the path and returns true if component `at` is a folder in which a package manager or a
/// toolchain keeps libraries. `at` must not be the last component.
bool classify_at(RecordedPath& path, std::size_t at) {
  const PathParts& parts = path.parts;
  const std::string& part = parts[at];
  const std::size_t below = parts.size() - at - 1;
  const std::string_view above = at > 0 ? std::string_view(parts[at - 1]) : "";
  if (is_one_of(part, "site-packages dist-packages")) {
    mark(path, Origin::python_package, at + 1);
  } else if (part == "node_modules") {
    mark(path, Origin::library, at + 1, 1);
  } else if ((above == "lib" && is_python_version(part)) ||
             (part == "Lib" && is_python_version(above))) {
    mark(path, Origin::python_standard, at + 1, 1);
  } else if (above == "registry" && part == "src" && below > 2) {
    mark(path, Origin::cargo_crate, at + 2);
  } else if (at == 1 && above == "rust" && part == "deps") {
    mark(path, Origin::cargo_crate, at + 1);
  } else if ((at == 1 && above == "rustc") ||
             (above == "src" && part == "rust" && parts[at + 1] == "library")) {
    mark(path, Origin::rust_standard, at + 1);
  } else if (is_one_of(part, kLibraryFolders) || (above == "git" && part == "checkouts") ||
             (above == "share" && part == "julia")) {
    mark(path, Origin::library, at + 1);
  } else {
    return false;
  }
  return true;
}

/// Classifies an absolute path that lies in a folder of the operating system, such as `/usr`.
void classify_system(RecordedPath& path) {
  const PathParts& parts = path.parts;
  if (parts.size() < 2) return;
  const std::string text = path.text();
  const auto include = std::ranges::find(parts, "include");
  const bool installed = parts[0] == "usr" || parts[0] == "opt" || parts[0] == "nix";
  // Container images often keep the user's application in these folders.
  if (text.starts_with("/usr/src/app/") || text.starts_with("/usr/app/")) return;
  if (text.starts_with("/usr/src/") && parts[2] != "debug") {
    path.least_match = 2;
  } else if (installed && include != parts.end()) {
    mark(path, Origin::library, static_cast<std::size_t>(include - parts.begin()));
    path.least_match = std::max<std::size_t>(path.least_match, 3);
  } else if (is_one_of(parts[0], "usr nix lib lib64 Library Applications System") ||
             text.starts_with("/opt/homebrew/") || parts[1].starts_with("Program Files")) {
    mark(path, Origin::library, 1);
  }
}

/// Facts gathered from all the paths of a profile, which help to classify each single path.
struct Hints {
  /// Each `$GOROOT/src`, recognized by the files of Go's runtime under it.
  std::set<std::string> go_roots;
  /// The program was built with `go build -trimpath`, so its paths start with an import path.
  bool go_trimpath = false;
  /// Some Julia path is absolute, so a bare name such as `array.jl` belongs to Julia's own library.
  bool absolute_julia = false;
};

Hints gather_hints(std::span<const RecordedPath> paths) {
  Hints hints;
  for (const RecordedPath& path : paths) {
    const PathParts& parts = path.parts;
    hints.absolute_julia |= path.absolute && path.has_extension(".jl");
    if (!path.has_extension(".go") || parts.size() < 2) continue;
    hints.go_trimpath |=
        !path.absolute && (parts[0] == "runtime" || parts[0].find('.') != std::string::npos);
    if (parts.size() > 3 && parts[parts.size() - 3] == "src" &&
        parts[parts.size() - 2] == "runtime" &&
        is_one_of(parts.back(), "proc.go malloc.go mgc.go mprof.go sema.go chan.go")) {
      hints.go_roots.insert(join_parts(std::span(parts).first(parts.size() - 2)));
    }
  }
  return hints;
}

/// Marks the path and returns true if it is in Go's standard library or in a versioned module.
bool classify_go(RecordedPath& path, const Hints& hints) {
  if (!path.has_extension(".go") && !path.has_extension(".s")) return false;
  PathParts& parts = path.parts;
  const auto standard = [&](std::size_t first) {
    mark(path, Origin::go_standard, first, 2);
    return true;
  };
  for (std::size_t at = 1; at + 2 < parts.size(); ++at) {
    if (parts[at] != "src") continue;
    const std::string& parent = parts[at - 1];
    const bool named = is_one_of(parent, "go Go GOROOT $GOROOT libexec") ||
                       parent.starts_with("go1.") || parent.starts_with("go-1.") ||
                       parent.starts_with("toolchain@");
    if (hints.go_roots.contains(join_parts(std::span(parts).first(at + 1))) ||
        (named && (is_one_of(parts[at + 1], kGoStandard) || parts[at + 1] == "internal"))) {
      return standard(at + 1);
    }
  }
  const auto versioned = std::ranges::find_if(
      parts, [](const std::string& part) { return part.find("@v") != std::string::npos; });
  if (versioned != parts.end()) {
    const auto cache = std::find(parts.begin(), versioned, "mod");
    const bool cached = path.absolute && cache != versioned;
    mark(path, Origin::go_module, cached ? static_cast<std::size_t>(cache - parts.begin()) + 1 : 0);
    return true;
  }
  if (path.absolute || parts.size() < 2) return false;
  return (is_one_of(parts[0], kGoStandard) ||
          (hints.go_trimpath && is_one_of(parts[0], kGoStandardOrOwn))) &&
         standard(0);
}

/// Classifies a relative path by its first component: Julia's `@Package`, a standard module of
/// Python, Bazel's `external`, or a folder of the source tree of Rust's library or of glibc.
void classify_relative(RecordedPath& path, const Hints& hints) {
  std::string& top = path.parts.front();
  const bool bare = path.parts.size() == 1;
  if (path.has_extension(".jl") && top.starts_with('@')) {
    top.erase(0, 1);
    mark(path, Origin::library, 0);
  } else if (path.has_extension(".py") &&
             is_one_of(top.substr(0, top.find('.')), kPythonStandard)) {
    mark(path, Origin::python_standard, 0, 1);
  } else if (top == "external" && path.parts.size() > 2) {
    mark(path, Origin::library, 1);
  } else if ((path.has_extension(".jl") && bare && (hints.absolute_julia || path.built_in_place)) ||
             (path.has_extension(".rs") && top == "library") || top == "sysdeps" ||
             (path.built_in_place && !bare && is_one_of(top, kGlibcFolders))) {
    mark(path, path.has_extension(".rs") ? Origin::rust_standard : Origin::library, 0);
  }
}

}  // namespace

std::string join_parts(std::span<const std::string> parts) {
  return join({parts.begin(), parts.end()}, "/");
}

std::string RecordedPath::text() const {
  const bool rooted = absolute && (parts.empty() || !has_drive(parts.front()));
  return (rooted ? "/" : "") + join_parts(parts);
}

bool RecordedPath::same_name(std::string_view part, std::string_view name) const {
  return part == name || (any_case && to_lower(part) == to_lower(name));
}

bool RecordedPath::starts_with(const RecordedPath& prefix) const {
  return absolute == prefix.absolute && parts.size() >= prefix.parts.size() &&
         std::equal(prefix.parts.begin(), prefix.parts.end(), parts.begin(),
                    [&](const auto& left, const auto& right) { return same_name(left, right); });
}

RecordedPath parse_path(std::string_view text) {
  RecordedPath path;
  constexpr std::size_t kLongest = 4096;
  if (text.empty() || text.size() > kLongest || text.starts_with('<') || text.starts_with("??") ||
      text.starts_with("node:") || text.find('\0') != std::string_view::npos) {
    return path;
  }
  std::string plain = without_scheme(text);
  path.any_case = plain.find('\\') != std::string::npos;
  std::ranges::replace(plain, '\\', '/');
  // Windows writes long paths as `\\?\C:\dir`, and a `file:` URL gives `/C:/dir`.
  if (plain.starts_with("//?/")) plain.erase(0, 4);
  if (plain.starts_with('/') && has_drive(std::string_view(plain).substr(1))) plain.erase(0, 1);
  path.any_case |= has_drive(plain);
  path.absolute = plain.starts_with('/') || has_drive(plain);
  path.built_in_place = plain.starts_with("./") &&
                        (plain.ends_with(".jl") || plain.find("./", 2) != std::string::npos);
  for (const std::string_view part : split(plain, '/')) {
    if (part == "..") {
      if (!path.parts.empty()) path.parts.pop_back();
    } else if (!part.empty() && part != ".") {
      path.parts.emplace_back(part);
    }
  }
  leave_bazel_sandbox(path);
  return path;
}

void classify_by_folder(RecordedPath& path) {
  // The innermost folder decides, because packages lie within toolchains and within each other.
  for (std::size_t below = 2; below <= path.parts.size(); ++below) {
    if (classify_at(path, path.parts.size() - below)) return;
  }
}

void classify(std::span<RecordedPath> paths) {
  const Hints hints = gather_hints(paths);
  for (RecordedPath& path : paths) {
    if (path.parts.empty() || classify_go(path, hints)) continue;
    classify_by_folder(path);
    if (path.origin != Origin::project) continue;
    if (path.absolute) {
      classify_system(path);
    } else {
      classify_relative(path, hints);
    }
  }
}

}  // namespace emberline
