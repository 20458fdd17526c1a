#pragma once
#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "core/platform/environment.h"

// Runs a program for the user, as a shell would: it has our terminal or our streams, and Ctrl+C.
namespace emberline::platform {

struct ForegroundProgram {
  enum class Streams {
    /// The program's output is passed on to ours, and its end is kept. Our terminal stays a
    /// terminal for it. The first Ctrl+C or `kill` interrupts it, and the second ends it by force.
    watched,
    /// The same, but both of its outputs go to our standard error.
    watched_as_errors,
    /// It simply shares our streams, and the signals that our process group gets.
    shared,
  };

  std::filesystem::path program;
  std::vector<std::string> arguments;
  /// Its whole environment.
  Variables variables;
  Streams streams = Streams::watched;
};

struct Ending {
  /// As in a shell, a program that a signal ended has 128 plus the signal's number.
  int status = 0;
  /// What crashed or killed it, such as `SIGSEGV`. It is empty if the program exited by itself.
  std::string signal;
  /// The user asked it to stop.
  bool interrupted = false;
  /// Our terminal was closed, so the program was ended and nobody waits for a result.
  bool abandoned = false;
  /// Its own, and that of the processes that it waited for.
  std::chrono::nanoseconds cpu_time{};
  /// The last few kilobytes of both its outputs, with any escape codes.
  std::string last_output;
};

/// Returns when the program has ended. Processes that it left behind are then told that their
/// terminal has gone. Throws `std::system_error` if it cannot be started.
Ending run_in_foreground(const ForegroundProgram& launch);

}  // namespace emberline::platform
