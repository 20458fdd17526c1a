#pragma once
#include <chrono>
#include <memory>

#include "daemon/rpc/scheduler.h"

namespace emberline {

/// Runs each lane on real threads.
class ThreadScheduler : public Scheduler {
 public:
  ThreadScheduler();
  /// Waits for the tasks that are running or queued outside the event loop.
  ~ThreadScheduler() override;

  void post(Lane lane, Task task) override;
  void post_after(std::chrono::milliseconds delay, Task task) override;

  /// Makes the calling thread the event loop, until `stop_loop` is called.
  void run_loop();
  void stop_loop();
  /// Waits until no task is running or queued outside the event loop, but at most for `patience`.
  void wait_for_workers(std::chrono::milliseconds patience);

 private:
  struct Lanes;
  std::unique_ptr<Lanes> lanes_;
};

}  // namespace emberline
