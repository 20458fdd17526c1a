#include <array>
#include <atomic>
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

constexpr std::array kEndingSignals{SIGINT, SIGTERM, SIGHUP};
std::array<void (*)(int), kEndingSignals.size()> earlier_handlers;
std::atomic<int> interruption_count;
std::atomic<bool> terminal_is_closed;

void note_interruption(int signal) {
  if (signal == SIGHUP) {
    terminal_is_closed = true;
  } else {
    ++interruption_count;
  }
}

/// Returns the earlier handler. `nohup` and a script's `&` start a program with a signal ignored,
/// and it must stay so.
auto handle_unless_ignored(int signal, void (*handler)(int)) {
  const auto earlier = std::signal(signal, SIG_IGN);
  if (earlier != SIG_IGN) std::signal(signal, handler);
  return earlier;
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
  for (const int signal : kEndingSignals) handle_unless_ignored(signal, forward_signal);
}

Interruptions::Interruptions() {
  interruption_count = 0;
  for (std::size_t i = 0; i < kEndingSignals.size(); ++i) {
    earlier_handlers[i] = handle_unless_ignored(kEndingSignals[i], note_interruption);
  }
}

Interruptions::~Interruptions() {
  for (std::size_t i = 0; i < kEndingSignals.size(); ++i) {
    std::signal(kEndingSignals[i], earlier_handlers[i]);
  }
}

int Interruptions::count() const { return interruption_count; }
bool Interruptions::has_hung_up() const { return terminal_is_closed; }

void hang_up() { kill(getpid(), SIGHUP); }

void end_by_signal(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  std::_Exit(128 + signal);
}

}  // namespace emberline::platform
