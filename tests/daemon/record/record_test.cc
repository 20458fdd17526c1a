#include <catch2/catch.hpp>

#include "core/base/text.h"
#include "daemon/record/profilers.h"
#include "daemon/record/runtime.h"

namespace emberline::record {
namespace {

Words words_of(std::string_view command) {
  const std::vector<std::string_view> words = split(command, ' ');
  return {words.begin(), words.end()};
}

TEST_CASE("a command's runtime and name are worked out from its words") {
  const auto [command, runtime, name] = GENERATE(table<std::string, std::string, std::string>({
      {"go test ./...", "go", "go test"},
      {"go -C sub test", "go", "go"},
      {"go run . test", "native", "go run"},
      {"cargo +nightly bench", "native", "cargo"},
      {"/usr/bin/python3.13t -u tools/build.py", "python", "build.py"},
      {R"(C:\env\Python.EXE -m http.server)", "python", "http.server"},
      {"pytest tests/test_a.py::test_b", "python", "test_a.py"},
      {"npm.cmd run build:all --silent", "node", "npm.cmd run build:all"},
      {"./gradlew test", "java", "gradlew test"},
      {"app.jar", "java", "app.jar"},
      {"env A=1 timeout 5 node x.js", "node", "env"},
      {"sh -c true", "native", "sh"},
      {"./server --script=x.py python", "native", "server"},
  }));
  CAPTURE(command);
  CHECK(runtime_of_command(words_of(command), {}) == runtime);
  CHECK(name_of_command(words_of(command)) == name);
}

TEST_CASE("a script has the runtime of its #! line, or the one that it mentions most") {
  const auto [text, runtime] = GENERATE(table<std::string, std::string>({
      {"#!/usr/bin/env -S node --flag\r\n", "node"},
      {"\xef\xbb\xbf#! /opt/bin/python3\nimport java", "python"},
      {"#!/bin/sh\n# python python python\nexec \"$JAVA_HOME/bin/java\" Main\n", "java"},
      {"#!/bin/sh\nexec ./server\n", "native"},
      {"python node java", "native"},
  }));
  CAPTURE(text);
  const ScratchFolder scratch(make_unique_folder(std::filesystem::temp_directory_path(), "test-"));
  write_file(scratch.path() / "start", text);
  CHECK(runtime_of_command({"./start"}, scratch.path() / "start") == runtime);
}

TEST_CASE("a missing tool gets the command of the user's own system") {
  using enum platform::System;
  CHECK(how_to_install("perf", linux_, "ID=debian\n") ==
        "install it with `sudo apt install linux-perf`");
  CHECK(how_to_install("perf", linux_, "ID=pop\nID_LIKE=\"ubuntu debian\"\n") ==
        "install it with `sudo apt install linux-tools-$(uname -r)`");
  CHECK(how_to_install("go", linux_, "ID=\"rocky\"\nID_LIKE=\"rhel fedora\"") ==
        "install it with `sudo dnf install golang`");
  CHECK(how_to_install("jcmd", macos, "") == "install it with `brew install openjdk`");
  CHECK(how_to_install("npm", windows, "") == "install it with `winget install OpenJS.NodeJS.LTS`");
  CHECK(how_to_install("samply", windows, "") == "install it with `cargo install --locked samply`");
  CHECK(how_to_install("my-program", linux_, "ID=debian").empty());
}

TEST_CASE("only Linux offers perf and callgrind") {
  const bool is_linux = platform::kSystem == platform::System::linux_;
  for (const char* name : {"perf", "callgrind"})
    CHECK((std::ranges::count(profiler_choices(), name) == 1) == is_linux);
  for (const char* name : {"go", "node", "python", "java", "julia", "samply"})
    CHECK(std::ranges::count(profiler_choices(), name) == 1);
}

TEST_CASE("the last output is plain text") {
  CHECK(last_lines("\x1b[31mred\x1b[0m\r\n\n10%\r100%\r\n\x1b]0;title\abell\a\xff\x1b[") ==
        "red\n100%\nbell\\x07\xef\xbf\xbd");
  CHECK(split(last_lines(join(Words(100, "line"), "\n")), '\n').size() == 12);
}

}  // namespace
}  // namespace emberline::record
