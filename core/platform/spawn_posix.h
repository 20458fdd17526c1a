#pragma once
#include <array>
#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/platform/environment.h"
#include "core/platform/handle.h"

// What the two ways to start a program share. Nothing outside this folder includes it.
namespace emberline::platform::posix {

/// A pipe whose ends are closed with it, unless they have been taken. Programs do not inherit them.
struct Pipe {
  Pipe() {
#ifdef __APPLE__
    // There is no `pipe2`. `POSIX_SPAWN_CLOEXEC_DEFAULT` covers the moment between these calls.
    const int result = pipe(ends.data());
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
#else
    const int result = pipe2(ends.data(), O_CLOEXEC);
#endif
    if (result != 0) throw std::system_error(errno, std::generic_category());
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends) {
      if (end != kNoHandle) close(end);
    }
  }

  int& reader() { return ends[0]; }
  int& writer() { return ends[1]; }

  std::array<int, 2> ends{kNoHandle, kNoHandle};
};

/// A program's arguments and environment, as the null-terminated lists that `execve` takes.
class ExecLists {
 public:
  ExecLists(const std::filesystem::path& program, const std::vector<std::string>& arguments,
            const Variables& variables) {
    texts_.push_back(program.string());
    texts_.insert(texts_.end(), arguments.begin(), arguments.end());
    for (const auto& [name, value] : variables) texts_.emplace_back(name).append("=").append(value);
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      (i <= arguments.size() ? arguments_ : variables_).push_back(texts_[i].data());
    }
    arguments_.push_back(nullptr);
    variables_.push_back(nullptr);
  }
  ExecLists(const ExecLists&) = delete;
  ExecLists& operator=(const ExecLists&) = delete;

  char* const* arguments() const { return arguments_.data(); }
  char* const* variables() const { return variables_.data(); }

 private:
  std::vector<std::string> texts_;
  std::vector<char*> arguments_;
  std::vector<char*> variables_;
};

/// Converts what `waitpid` reports to the status that a shell would show.
inline int shell_status(int status) {
  constexpr int kFirstSignalStatus = 128;
  return WIFSIGNALED(status) ? kFirstSignalStatus + WTERMSIG(status) : WEXITSTATUS(status);
}

/// Kills a process and all its descendants, whatever their process groups.
void kill_tree(pid_t root);

}  // namespace emberline::platform::posix
