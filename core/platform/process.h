#pragma once
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/platform/environment.h"
#include "core/platform/handle.h"

namespace emberline::platform {

/// A running program, with a pipe for each of its standard streams. No shell is involved.
class ChildProcess {
 public:
  /// Our ends of the pipes, which are fit for asynchronous use. The caller must close them.
  struct Pipes {
    NativeHandle input = kNoHandle;
    NativeHandle output = kNoHandle;
    NativeHandle errors = kNoHandle;
  };

  /// `variables` is the program's whole environment. Throws `std::system_error`.
  ChildProcess(const std::filesystem::path& program, const std::vector<std::string>& arguments,
               const Variables& variables);
  /// If the program is still running, ends it and all the processes that it has started.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  const Pipes& pipes() const { return pipes_; }
  /// The exit status, or nothing if the program is still running after `patience`. As in a shell,
  /// a program that a signal ended has 128 plus the signal's number.
  std::optional<int> wait(std::chrono::milliseconds patience);

 private:
  struct State;
  std::unique_ptr<State> state_;
  Pipes pipes_;
};

}  // namespace emberline::platform
