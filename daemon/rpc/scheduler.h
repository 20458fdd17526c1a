#pragma once
#include <chrono>
#include <functional>

namespace emberline {

/// Where a piece of work runs.
enum class Lane {
  /// On the event loop, which alone may touch the daemon's state. Only for work that is instant.
  loop,
  /// On a pool with one thread for each core. Only for work that computes and never waits.
  compute,
  /// On a thread of its own. For work that may wait for a server, a tool, a disk or another task,
  /// and for long jobs such as a load. However many of these there are, a graph is not held up.
  background,
};

/// Runs the server's tasks. The daemon uses `ThreadScheduler`, and tests use one without threads.
///
/// The tasks of a lane start in the order in which they were posted. A background task may
/// therefore wait for an earlier one, but never for a later one. Tasks must not throw.
class Scheduler {
 public:
  using Task = std::function<void()>;

  virtual ~Scheduler() = default;

  /// May be called on any thread. The task never runs before this returns to the event loop.
  virtual void post(Lane lane, Task task) = 0;
  /// Runs `task` on the event loop once `delay` has passed.
  virtual void post_after(std::chrono::milliseconds delay, Task task) = 0;
};

}  // namespace emberline
