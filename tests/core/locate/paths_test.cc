#include <catch2/catch.hpp>

#include "core/base/text.h"
#include "core/locate/source_files.h"
#include "tests/support/profiles.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Files and recorded paths are separated by spaces, with `+` for a space within one.
/// A file is `path`, `path=text` or `link->target`. The workspace is `ws`, and `ws2` if that
/// exists. A recorded path is `path` or `path#function`, with `$T` for the folder that holds all
/// this. Its answer is a file, which is in brackets if it is not the user's own, `-`, or `?` and
/// the number of candidates.
struct Case {
  std::string why;
  std::string files;
  std::string recorded;
  std::string answers;
  PathSettings settings;
};

std::vector<std::string> words(std::string_view text) {
  std::vector<std::string> all;
  for (const std::string_view word : split(text, ' ')) {
    std::ranges::replace(all.emplace_back(word), '+', ' ');
  }
  return all;
}

std::string resolve(const Case& one) {
  const test::TempFolder temp;
  const fs::path& top = temp.path();
  for (const std::string& file : words(one.files)) {
    if (const std::size_t arrow = file.find("->"); arrow != std::string::npos) {
      fs::create_directories((top / file.substr(0, arrow)).parent_path());
      fs::create_symlink(top / file.substr(arrow + 2), top / file.substr(0, arrow));
    } else {
      const auto parts = split(file, '=');
      temp.write(std::string(parts[0]), parts.size() > 1 ? parts[1] : "");
    }
  }
  Symbols symbols;
  std::vector<StringId> recorded;
  for (std::string path : words(one.recorded)) {
    if (path.starts_with("$T")) path.replace(0, 2, top.string());
    const auto parts = split(path, '#');
    recorded.push_back(symbols.strings.intern(parts.front()));
    symbols.functions.add({symbols.strings.intern(parts.back()), recorded.back()});
  }
  std::vector<fs::path> folders = {top / "ws"};
  if (fs::exists(top / "ws2")) folders.push_back(top / "ws2");
  const Toolchains toolchains{
      {top / "go"}, top / "mod", top / "cargo", top / "rustup", {top / "py"}};
  const SourceFiles files = find_sources(symbols, folders, one.settings, {}, toolchains);

  std::vector<std::string> answers;
  for (const StringId id : recorded) {
    const Resolution& found = files.resolution(id);
    // Windows finds a file by a name in any case, and only `file` has the true one.
    const fs::path& local = platform::kIsWindows ? found.file : found.shown;
    const std::string name = local.lexically_relative(top).generic_string();
    if (!found.file.empty()) {
      CHECK(std::ranges::count(files.recorded_paths(found.shown), id) == 1);
      answers.push_back(found.own ? name : "[" + name + "]");
    } else {
      answers.push_back(found.candidates.empty() ? "-"
                                                 : "?" + std::to_string(found.candidates.size()));
    }
  }
  return join(answers, " ");
}

void check_all(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    if (one.files.find("->") != std::string::npos && !test::kCanMakeLinks) continue;
    CAPTURE(one.why, one.files, one.recorded);
    CHECK(resolve(one) == one.answers);
  }
}

// clang-format off
TEST_CASE("paths from other machines find their files") {
  check_all({
      {"the same machine", "ws/a/x.c ws/b/x.c", "$T/ws/b/x.c", "ws/b/x.c"},
      {"a container", "ws/src/a.c", "/app/src/a.c", "ws/src/a.c"},
      {"a container's usual folder", "ws/main.py", "/usr/src/app/main.py", "ws/main.py"},
      {"CI", "ws/lib/x.py ws/other/x.py", "/home/runner/work/p/p/lib/x.py", "ws/lib/x.py"},
      {"a unique base name", "ws/service/main.py", "/app/main.py", "ws/service/main.py"},
      {"Windows", "ws/src/Main.cs", R"(C:\agent\_work\SRC\main.cs)", "ws/src/Main.cs"},
      {"two cases of one Windows path", "ws/src/a.c", R"(C:\p\src\a.c c:/P/Src/A.c)", "ws/src/a.c ws/src/a.c"},
      {"a share", "ws/src/a.c", R"(\\host\share\src\a.c)", "ws/src/a.c"},
      {"a file URL", "ws/a+b/x.js", "file:///home/dev/a%20b/x.js", "ws/a b/x.js"},
      {"a Windows URL", "ws/src/x.js", "file:///C:/p/src/X.js", "ws/src/x.js"},
      {"a web server", "ws/public/js/x.js", "http://localhost:3000/js/x.js?v=2", "ws/public/js/x.js"},
      {"webpack", "ws/src/x.ts", "webpack://app/./src/x.ts", "ws/src/x.ts"},
      {"a build folder", "ws/src/a.c", "../src/a.c /p/build/../src/a.c", "ws/src/a.c ws/src/a.c"},
      {"Bazel", "ws/net/a.cc ws/old/net/a.cc", "/proc/self/cwd/net/a.cc", "ws/net/a.cc"},
      {"Bazel's sandbox", "ws/net/a.cc", "/b/sandbox/7/execroot/_main/net/a.cc", "ws/net/a.cc"},
      {"Bazel's externals", "out/external/z/z.c ws/bazel-ws->out", "external/z/z.c", "[ws/bazel-ws/external/z/z.c]"},
      {"-trimpath", "ws/go.mod=module+x.io/s ws/main.go ws/cmd/main.go", "x.io/s/main.go x.io/s/cmd/main.go", "ws/main.go ws/cmd/main.go"},
      {"a module named like the standard library's", "ws/go.mod=module+log ws/a.go", "log/a.go", "ws/a.go"},
      {"a class", "ws/src/main/java/a/b/C.java ws/x/C.java", "a/b/C.java", "ws/src/main/java/a/b/C.java"},
      {"a Kotlin class outside its package's folder", "ws/src/Main.kt=package+a.b", "a/b/MainKt.java", "ws/src/Main.kt"},
      {"the user's package, installed", "ws/src/shop/cart.py", "/v/lib/python3.12/site-packages/shop/cart.py", "ws/src/shop/cart.py"},
      {"two roots", "ws/src/main.go ws2/src/main.go", "/ci/ws2/src/main.go", "ws2/src/main.go"},
      {"a linked folder", "shared/x.c ws/lib->shared", "/p/lib/x.c", "ws/lib/x.c"},
      {"a linked workspace", "real/src/x.c ws->real", "$T/real/src/x.c", "ws/src/x.c"},
      {"a link is no rival", "ws/a/x.c ws/b/x.c->ws/a/x.c ws/a/loop->ws", "/p/a/x.c", "ws/a/x.c"},
      {"two spellings", "ws/report.py", "report.py /home/dev/l/report.py", "ws/report.py ws/report.py"},
      {"two builds", "ws/src/a.c", "/run1/src/a.c#f /run2/src/a.c#f", "ws/src/a.c ws/src/a.c"},
      {"neighbours settle a tie", "ws/a/main.py ws/a/db.py ws/b/main.py", "/app/main.py /app/db.py", "ws/a/main.py ws/a/db.py"},
      {"another checkout", "ws/s/a.c ws/s/b.c co/s/a.c co/s/b.c", "$T/co/s/a.c $T/co/s/b.c", "ws/s/a.c ws/s/b.c"},
  });
}

TEST_CASE("libraries are found where their tools keep them") {
  check_all({
      {"GOROOT", "go/src/sort/sort.go ws/pkg/sort/sort.go", "sort/sort.go", "[go/src/sort/sort.go]"},
      {"another GOROOT", "go/src/runtime/proc.go go/src/os/file.go", "/t/x64/src/runtime/proc.go /t/x64/src/os/file.go", "[go/src/runtime/proc.go] [go/src/os/file.go]"},
      {"Go itself", "ws/src/go.mod=module+std ws/src/sort/sort.go", "sort/sort.go", "ws/src/sort/sort.go"},
      {"the module cache", "mod/x.io/!big@v1.2.0/a.go", "x.io/Big@v1.2.0/a.go /ci/go/pkg/mod/x.io/!big@v1.2.0/a.go", "[mod/x.io/!big@v1.2.0/a.go] [mod/x.io/!big@v1.2.0/a.go]"},
      {"a vendored module", "ws/go.mod=module+x.io/s ws/vendor/y.io/m/a.go", "y.io/m@v1.0.0/a.go", "[ws/vendor/y.io/m/a.go]"},
      {"Cargo's registry", "cargo/registry/src/i-1/serde-1.0/src/lib.rs ws/src/lib.rs", "/ci/.cargo/registry/src/i-2/serde-1.0/src/lib.rs", "[cargo/registry/src/i-1/serde-1.0/src/lib.rs]"},
      {"Rust's library", "rustup/toolchains/s/lib/rustlib/src/rust/library/core/src/cmp.rs rustup/toolchains/s/lib/rustlib/multirust-channel-manifest.toml=ab12", "/rustc/ab12/library/core/src/cmp.rs /rustc/cd34/library/core/src/cmp.rs", "[rustup/toolchains/s/lib/rustlib/src/rust/library/core/src/cmp.rs] ?1"},
      {"the workspace's environment", "ws/.venv/lib/python3.12/site-packages/six.py", "/elsewhere/lib/python3/dist-packages/six.py", "[ws/.venv/lib/python3.12/site-packages/six.py]"},
      {"py-spy's short paths", "ws/.venv/lib/python3.12/site-packages/r/main.py ws/main.py", "r/main.py /app/main.py", "[ws/.venv/lib/python3.12/site-packages/r/main.py] ws/main.py"},
      {"an installed package", "py/lib/python3.11/site-packages/r/api.py", "/v/site-packages/r/api.py", "[py/lib/python3.11/site-packages/r/api.py]"},
      {"node_modules", "ws/node_modules/l/index.js ws/index.js", "/app/node_modules/l/index.js /app/index.js", "[ws/node_modules/l/index.js] ws/index.js"},
  });
}

TEST_CASE("a wrong file is worse than none") {
  check_all({
      {"a system header", "ws/include/util.h", "/usr/include/nosuch/util.h /opt/x/include/util.h", "- -"},
      {"a vendored header", "ws/src/util.h", "/p/third_party/z/src/util.h", "-"},
      {"a stranger among the project's files", "ws/src/util.h ws/src/main.c", "/p/app/src/main.c /p/libfoo/util.h", "ws/src/main.c ?1"},
      {"a stranger and its header", "ws/src/util.h ws/src/util.c ws/src/main.c", "/p/app/src/main.c /p/foo/util.h /p/foo/util.c", "ws/src/main.c ?1 ?1"},
      {"a crate beside the project", "ws/src/lib.rs ws/src/a.rs ws/src/b.rs", "/p/app/src/a.rs /p/app/src/b.rs /p/dep/src/lib.rs", "ws/src/a.rs ws/src/b.rs ?1"},
      {"a file that is here", "ws/src/util.h foo/util.h", "$T/foo/util.h", "[foo/util.h]"},
      {"the better of two", "ws/src/util.h", "/p/src/util.h /q/util.h", "ws/src/util.h ?1"},
      {"two equally bad", "ws/util.h", "/p/util.h /q/util.h", "?1 ?1"},
      {"a tie", "ws/a/util.h ws/b/util.h", "/p/util.h", "?2"},
      {"a bare name's tie", "ws/a/util.h ws/a/main.c ws/b/util.h", "main.c util.h", "ws/a/main.c ?2"},
      {"letter case off Windows", "ws/src/Util.h", "/p/src/util.h", "-"},
      {"part of a name", "ws/src/myutil.h", "/p/src/util.h", "-"},
      {"Go's library", "ws/index/sort.go ws/internal/sync/mutex.go", "slices/sort.go runtime/proc.go internal/sync/mutex.go", "- - -"},
      {"another module", "ws/go.mod=module+x.io/s ws/util/util.go", "y.io/m/util/util.go y.io/n@v1.0.0/util/util.go", "- -"},
      {"Rust's library and crates", "ws/src/lib.rs", "/rustc/ab/library/core/src/lib.rs /rust/deps/h-1.0/src/lib.rs", "- -"},
      {"Python's library", "ws/lib/random.py", "/nosuch/lib/python3.11/random.py random.py", "- -"},
      {"a package's namesake", "ws/app/requests/utils.py", "/v/site-packages/requests/utils.py", "-"},
      {"a Node package's namesake", "ws/src/utils/index.js", "/app/node_modules/utils/index.js", "-"},
      {"Node's own", "ws/internal/util", "node:internal/util", "-"},
      {"Julia's Base", "ws/src/array.jl", "./array.jl @Base/array.jl", "- -"},
      {"the C library", "ws/src/malloc.c", "./malloc/./malloc/malloc.c", "-"},
      {"the JDK", "ws/src/my/util/HashMap.java=package+my.util;", "java/util/HashMap.java", "-"},
      {"no file at all", "ws/<string>", "<string> ?? /", "- - -"},
  });
}

TEST_CASE("settings say where files are") {
  check_all({
      {"a mapping", "ws/a/x.c ws/b/x.c", "/p/x.c /pp/x.c", "ws/b/x.c ?2", {.path_mappings = {{"/p", "b"}}}},
      {"the longest mapping", "ws/a/q/x.c ws/b/x.c", "/p/q/x.c", "ws/b/x.c", {.path_mappings = {{"/p/q", "b"}, {"/p", "a"}}}},
      {"a Windows mapping", "ws/a/X.c ws/b/X.c", R"(C:\P\x.c)", "ws/b/X.c", {.path_mappings = {{R"(c:\p\)", "${workspaceFolder}/b"}}}},
      {"a mapping that leads nowhere", "ws/a/x.c", "/p/a/x.c", "ws/a/x.c", {.path_mappings = {{"/p", "b"}}}},
      {"a trim path", "ws/x.c ws/b/x.c", "/p/b/x.c", "ws/x.c", {.trim_path = {"/p/b/"}}},
      {"a source path", "ws/x.c lib/z/y.c", "/p/z/y.c", "[lib/z/y.c]", {.source_path = {"../lib"}}},
  });
}
// clang-format on

TEST_CASE("locating one file teaches the prefix of all") {
  auto [recorded, local, from, to] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"/build/app/src/a.c", "/ws/svc/src/a.c", "/build/app", "svc"},
          {"/build/ws/src/a.c", "/ws/src/a.c", "/build/ws", "."},
          {R"(C:\ci\SRC\a.c)", "/else/src/a.c", "C:/ci", "/else"},
          {"src/a.c", "/ws/svc/src/a.c", "", "svc"},
          {"/build/old.c", "/ws/new.c", "/build/old.c", "new.c"},
      }));
  const PathMapping mapping = infer_mapping(recorded, fs::absolute(local), {fs::absolute("/ws")});
  CHECK(mapping.from == from);
  CHECK(mapping.to == (to.starts_with('/') ? fs::absolute(to).generic_string() : to));
}

}  // namespace
}  // namespace emberline
