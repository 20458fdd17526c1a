#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace emberline {

/// How the run of a profile that `emberline record` made went.
struct Recording {
  /// The command that was profiled. It is empty if a running process was attached to.
  std::vector<std::string> command;
  /// The profiler's name, as `--profiler` takes it.
  std::string profiler;
  /// The exit status. As in a shell, a program that a signal ended has 128 plus its number.
  std::int32_t status = 0;
  /// What crashed or killed the program, such as `SIGSEGV`. It is empty if it exited by itself.
  std::string signal;
  /// The user stopped the run, which is no failure.
  bool interrupted = false;
  /// The program crashed or exited with an error, so it may have done only a part of its work.
  bool failed = false;
  /// How long the program ran, without the time that it took to build.
  std::int64_t wall_nanos = 0;
  /// The last lines that a program which failed printed.
  std::string last_output;
  /// Sentences about what the profile lacks. They are warnings whenever it is opened.
  std::vector<std::string> notes;
};

/// Says how a failed run ended, as in `the program exited with status 2`.
inline std::string how_it_failed(const Recording& run) {
  return run.signal.empty() ? "the program exited with status " + std::to_string(run.status)
                            : "the program was ended by " + run.signal;
}

}  // namespace emberline
