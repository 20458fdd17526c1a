#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <termios.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "core/platform/foreground.h"
#include "core/platform/signals.h"
#include "core/platform/spawn_posix.h"

// A watched program runs in a session of its own, so every signal reaches it through us, and only
// once. If we have a terminal, it gets a pseudoterminal that mirrors ours, as with script(1).
namespace emberline::platform {
namespace {

using Streams = ForegroundProgram::Streams;

constexpr std::size_t kKeptOutput = 8192;

std::string signal_name(int signal) {
  constexpr std::array<std::pair<int, const char*>, 13> kNames{{{SIGABRT, "SIGABRT"},
                                                                {SIGALRM, "SIGALRM"},
                                                                {SIGBUS, "SIGBUS"},
                                                                {SIGFPE, "SIGFPE"},
                                                                {SIGHUP, "SIGHUP"},
                                                                {SIGILL, "SIGILL"},
                                                                {SIGINT, "SIGINT"},
                                                                {SIGKILL, "SIGKILL"},
                                                                {SIGPIPE, "SIGPIPE"},
                                                                {SIGQUIT, "SIGQUIT"},
                                                                {SIGSEGV, "SIGSEGV"},
                                                                {SIGTERM, "SIGTERM"},
                                                                {SIGTRAP, "SIGTRAP"}}};
  const auto* const known = std::ranges::find(kNames, signal, &std::pair<int, const char*>::first);
  return known != kNames.end() ? known->second : "signal " + std::to_string(signal);
}

/// A pseudoterminal with the settings and the size of our terminal. While it exists, ours is raw,
/// so that every key passes through unchanged.
class MirrorTerminal {
 public:
  MirrorTerminal() {
    if (ours() = posix_openpt(O_RDWR | O_NOCTTY); ours() < 0 || grantpt(ours()) != 0 ||
                                                  unlockpt(ours()) != 0 ||
                                                  tcgetattr(STDIN_FILENO, &settings_) != 0) {
      throw std::system_error(errno, std::generic_category());
    }
    fcntl(ours(), F_SETFD, FD_CLOEXEC);
    fcntl(ours(), F_SETFL, O_NONBLOCK);
    childs() = open(ptsname(ours()), O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (childs() < 0) throw std::system_error(errno, std::generic_category());
    tcsetattr(childs(), TCSANOW, &settings_);
    copy_size();
    termios raw = settings_;
    cfmakeraw(&raw);
    tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
  }
  MirrorTerminal(const MirrorTerminal&) = delete;
  MirrorTerminal& operator=(const MirrorTerminal&) = delete;
  ~MirrorTerminal() {
    tcsetattr(STDIN_FILENO, TCSADRAIN, &settings_);
    for (const int end : ends_) {
      if (end != kNoHandle) close(end);
    }
  }

  int& ours() { return ends_[0]; }
  int& childs() { return ends_[1]; }

  /// The program gets SIGWINCH only if the size has changed.
  void copy_size() {
    winsize size{};
    if (ioctl(STDIN_FILENO, TIOCGWINSZ, &size) == 0) ioctl(ours(), TIOCSWINSZ, &size);
  }

  /// Passes on what the user has typed. Returns how often that interrupts the program.
  int pass_keys(bool has_more) {
    std::array<char, 1024> keys{};
    const ssize_t count = has_more ? read(STDIN_FILENO, keys.data(), keys.size()) : 0;
    const std::string_view typed(keys.data(), std::max<ssize_t>(count, 0));
    unsent_ += typed;
    if (unsent_.empty()) return 0;
    unsent_.erase(0, std::max<ssize_t>(write(ours(), unsent_.data(), unsent_.size()), 0));
    // A program such as an editor takes Ctrl+C as a key like any other.
    termios now{};
    if (tcgetattr(ours(), &now) != 0 || (now.c_lflag & ISIG) == 0) return 0;
    return static_cast<int>(std::ranges::count(typed, static_cast<char>(now.c_cc[VINTR])));
  }

 private:
  std::array<int, 2> ends_{kNoHandle, kNoHandle};
  termios settings_{};
  std::string unsent_;
};

class ForegroundRun {
 public:
  explicit ForegroundRun(const ForegroundProgram& launch) {
    std::array<int, 3> streams{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    const bool is_watched = launch.streams != Streams::shared;
    if (is_watched) streams = connect(launch.streams == Streams::watched_as_errors);
    start(launch, streams, is_watched);
    if (terminal_) close(std::exchange(terminal_->childs(), kNoHandle));
    for (posix::Pipe& pipe : pipes_) close(std::exchange(pipe.writer(), kNoHandle));
  }

  Ending watch() && {
    int sent = 0;
    int typed = 0;
    while (!has_ended()) {
      typed += pass_streams().interruptions;
      if (interruptions_.has_hung_up() || interruptions_.count() + typed > 1) {
        posix::kill_tree(child_);
      } else if (interruptions_.count() > std::exchange(sent, interruptions_.count())) {
        kill(-child_, SIGINT);
      }
    }
    // A process that was left behind may keep the streams open, and even go on writing, for ever.
    constexpr int kMostLastReads = 256;
    for (int reads = 0; reads < kMostLastReads && pass_streams().had_output;) ++reads;
    kill(-child_, SIGHUP);
    ending_.interrupted = interruptions_.count() + typed > 0;
    ending_.abandoned = interruptions_.has_hung_up();
    return std::move(ending_);
  }

  Ending wait() && {
    while (!has_ended(0)) continue;
    ending_.interrupted = interruptions_.count() > 0;
    return std::move(ending_);
  }

 private:
  /// One of the program's outputs, and the stream of ours that it goes to.
  struct Relay {
    int* from = nullptr;
    int to = kNoHandle;
  };
  struct Passed {
    bool had_output = false;
    int interruptions = 0;
  };

  /// Returns the program's three streams.
  std::array<int, 3> connect(bool all_to_errors) {
    const int output = all_to_errors ? STDERR_FILENO : STDOUT_FILENO;
    std::array<int, 3> streams{STDIN_FILENO, pipes_[0].writer(), pipes_[1].writer()};
    relays_ = {{&pipes_[0].reader(), output}, {&pipes_[1].reader(), STDERR_FILENO}};
    // A job in the background must leave the terminal's settings alone.
    if (isatty(output) == 0 || tcgetpgrp(STDIN_FILENO) != getpgrp()) return streams;
    terminal_.emplace();
    relays_[0].from = &terminal_->ours();
    streams[0] = streams[1] = terminal_->childs();
    if (isatty(STDERR_FILENO) != 0) streams[2] = terminal_->childs();
    return streams;
  }

  void start(const ForegroundProgram& launch, const std::array<int, 3>& streams, bool is_watched) {
    const posix::ExecLists lists(launch.program, launch.arguments, launch.variables);
    posix::Pipe failure;
    child_ = fork();
    if (child_ < 0) throw std::system_error(errno, std::generic_category());
    if (child_ == 0) {
      // Other threads may have held locks, so only system calls are allowed from here on.
      if (is_watched) setsid();
      if (terminal_) ioctl(streams[0], TIOCSCTTY, 0);
#ifdef __linux__
      prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
      for (int stream = 0; stream < 3; ++stream) dup2(streams[stream], stream);
      for (const int signal : {SIGINT, SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
      execve(launch.program.c_str(), lists.arguments(), lists.variables());
      [[maybe_unused]] const ssize_t ignored = write(failure.writer(), &errno, sizeof errno);
      _exit(EXIT_FAILURE);
    }
    close(std::exchange(failure.writer(), kNoHandle));
    int cause = 0;
    while (read(failure.reader(), &cause, sizeof cause) < 0 && errno == EINTR) continue;
    if (cause == 0) return;
    waitpid(child_, nullptr, 0);
    throw std::system_error(cause, std::generic_category());
  }

  bool has_ended(int options = WNOHANG) {
    int status = 0;
    rusage used{};
    const pid_t ended = wait4(child_, &status, options, &used);
    if (ended == 0 || (ended < 0 && errno == EINTR)) return false;
    ending_.status = posix::shell_status(status);
    if (WIFSIGNALED(status)) ending_.signal = signal_name(WTERMSIG(status));
    for (const timeval& time : {used.ru_utime, used.ru_stime}) {
      ending_.cpu_time +=
          std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
    }
    return true;
  }

  /// Waits a moment for output or keys, and passes on what has come.
  Passed pass_streams() {
    constexpr int kPatienceMs = 20;
    std::array<pollfd, 3> waits{{{*relays_[0].from, POLLIN},
                                 {*relays_[1].from, POLLIN},
                                 {terminal_ ? STDIN_FILENO : kNoHandle, POLLIN}}};
    poll(waits.data(), waits.size(), kPatienceMs);
    Passed passed;
    for (std::size_t i = 0; i < relays_.size(); ++i) {
      if (waits[i].revents != 0) passed.had_output |= pass_output(relays_[i]);
    }
    if (terminal_ && terminal_->ours() != kNoHandle) {
      terminal_->copy_size();
      passed.interruptions = terminal_->pass_keys((waits[2].revents & POLLIN) != 0);
    }
    return passed;
  }

  bool pass_output(const Relay& relay) {
    std::array<char, 65536> chunk{};
    const ssize_t count = read(*relay.from, chunk.data(), chunk.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return false;
    std::string_view rest(chunk.data(), std::max<ssize_t>(count, 0));
    std::string& kept = ending_.last_output.append(rest);
    kept.erase(0, kept.size() - std::min(kept.size(), kKeptOutput));
    while (!rest.empty()) {
      const ssize_t written = write(relay.to, rest.data(), rest.size());
      if (written < 0 && errno != EINTR && errno != EAGAIN) break;
      rest.remove_prefix(std::max<ssize_t>(written, 0));
    }
    // If our reader has gone, the program must find that its own has too.
    if (count <= 0 || !rest.empty()) close(std::exchange(*relay.from, kNoHandle));
    return count > 0;
  }

  Interruptions interruptions_;
  std::optional<MirrorTerminal> terminal_;
  std::array<posix::Pipe, 2> pipes_;
  std::vector<Relay> relays_;
  pid_t child_ = 0;
  Ending ending_;
};

}  // namespace

Ending run_in_foreground(const ForegroundProgram& launch) {
  ForegroundRun run(launch);
  return launch.streams == Streams::shared ? std::move(run).wait() : std::move(run).watch();
}

}  // namespace emberline::platform
