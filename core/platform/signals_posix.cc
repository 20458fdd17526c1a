#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <unistd.h>

#include "core/platform/signals.h"

namespace emberline::platform {
namespace {

/// A signal handler may do little more than write, so it wakes a thread through this pipe.
std::array<int, 2> signal_pipe;

void forward_signal(int signal) {
  const int saved_errno = errno;
  [[maybe_unused]] const ssize_t ignored = write(signal_pipe[1], &signal, sizeof signal);
  errno = saved_errno;
}

}  // namespace

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void on_termination_request(std::function<void(int signal)> handle) {
  if (pipe(signal_pipe.data()) != 0) throw std::system_error(errno, std::generic_category());
  for (const int end : signal_pipe) fcntl(end, F_SETFD, FD_CLOEXEC);
  std::thread([handle = std::move(handle)] {
    int signal = 0;
    while (read(signal_pipe[0], &signal, sizeof signal) < 0 && errno == EINTR) {
    }
    handle(signal);
  }).detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // `nohup` and a script's `&` start a program with a signal ignored, and it must stay so.
    if (std::signal(signal, SIG_IGN) != SIG_IGN) std::signal(signal, forward_signal);
  }
}

void end_by_signal(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);
}

}  // namespace emberline::platform
