#pragma once
#include <span>
#include <string>

#include "core/tools/tool.h"

// The test program can play a tool, since no other program is on every system.
namespace emberline::test {

/// The first argument that makes `main` call `play_tool`.
inline constexpr std::string_view kToolFlag = "--play-tool";

/// `main` sets its path.
inline Tool stand_in_tool{.name = "stand-in", .timeout = 120};

/// The first of `arguments` is the part to play:
/// - `echo` prints the other arguments, the variable `GREETING` and its input, each ended by `|`.
/// - `fail` complains, and exits with 3.
/// - `hold FILE` opens a file for writing, prints a line, and never ends.
/// - `parent FILE` runs `hold FILE` through the shell.
int play_tool(std::span<const std::string> arguments);

}  // namespace emberline::test
