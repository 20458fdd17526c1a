#pragma once
#include <functional>

namespace emberline::platform {

/// Removes the system's surprises; `main` calls it first. A write to a closed pipe, or past
/// `ulimit -f`, then fails with an error instead of ending the process. On Windows, output is UTF-8
/// with plain line feeds, and paths may be of any length.
void prepare_process();

/// Calls `handle(signal)`, on a thread of its own, the first time that the process is asked to end,
/// as by Ctrl+C or `kill`. The handler must then end the process. Call this at most once.
void on_termination_request(std::function<void(int signal)> handle);

/// While this exists, a request to end the process is only noted, so that the caller can finish its
/// work first. There may be only one at a time.
class Interruptions {
 public:
  Interruptions();
  ~Interruptions();
  Interruptions(const Interruptions&) = delete;
  Interruptions& operator=(const Interruptions&) = delete;

  /// How often Ctrl+C or `kill` has asked.
  int count() const;
  /// Whether our terminal has been closed.
  bool has_hung_up() const;
};

/// Has the effect of closing this process's terminal. Any thread may call it.
void hang_up();

/// Ends the process as `signal` would have, so that a shell sees that it was interrupted.
[[noreturn]] void end_by_signal(int signal);

}  // namespace emberline::platform
