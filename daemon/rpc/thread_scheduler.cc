#include "daemon/rpc/thread_scheduler.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "core/platform/thread.h"

namespace emberline {
namespace {

namespace asio = boost::asio;

/// Keeps a flood of requests from using up the system's threads. Further tasks wait their turn.
constexpr std::size_t kMostBackgroundThreads = 256;

/// Runs tasks in the order of their arrival. It has `least` threads at all times, and starts more,
/// up to `most`, whenever a task finds none free. Those end again when the queue is empty.
class WorkerPool {
 public:
  WorkerPool(std::size_t least, std::size_t most) : least_(least), most_(most) {
    const std::scoped_lock lock(mutex_);
    while (threads_ < least_) start_thread();
  }

  ~WorkerPool() {
    std::unique_lock lock(mutex_);
    least_ = 0;
    has_work_.notify_all();
    progressed_.wait(lock, [&] { return threads_ == 0; });
  }

  void post(Scheduler::Task task) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(task));
    has_work_.notify_one();
    try {
      if (running_ + queue_.size() > threads_ && threads_ < most_) start_thread();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // The system has no thread to spare, so the task waits for one of ours.
    }
  }

  void wait_until_idle(std::chrono::steady_clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    progressed_.wait_until(lock, deadline, [&] { return running_ == 0 && queue_.empty(); });
  }

 private:
  void start_thread() {
    platform::Thread([this] { work(); }).detach();
    ++threads_;
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [&] { return !queue_.empty() || threads_ > least_; });
      if (queue_.empty()) break;
      Scheduler::Task task = std::move(queue_.front());
      queue_.pop_front();
      ++running_;
      lock.unlock();
      task();
      // What the task holds may be a whole profile, which is slow to free.
      task = nullptr;
      lock.lock();
      --running_;
      progressed_.notify_all();
    }
    --threads_;
    progressed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable progressed_;
  std::deque<Scheduler::Task> queue_;
  std::size_t least_;
  std::size_t most_;
  std::size_t threads_ = 0;
  std::size_t running_ = 0;
};

}  // namespace

struct ThreadScheduler::Lanes {
  std::size_t cores = std::max(2U, std::thread::hardware_concurrency());
  asio::io_context loop{1};
  WorkerPool compute{cores, cores};
  WorkerPool background{1, kMostBackgroundThreads};
};

ThreadScheduler::ThreadScheduler() : lanes_(std::make_unique<Lanes>()) {}
ThreadScheduler::~ThreadScheduler() = default;

void ThreadScheduler::post(Lane lane, Task task) {
  if (lane == Lane::loop) return asio::post(lanes_->loop, std::move(task));
  (lane == Lane::compute ? lanes_->compute : lanes_->background).post(std::move(task));
}

void ThreadScheduler::post_after(std::chrono::milliseconds delay, Task task) {
  auto timer = std::make_shared<asio::steady_timer>(lanes_->loop, delay);
  timer->async_wait([timer, task = std::move(task)](const auto& /*error*/) { task(); });
}

void ThreadScheduler::run_loop() {
  const auto even_when_idle = asio::make_work_guard(lanes_->loop);
  lanes_->loop.run();
}

void ThreadScheduler::stop_loop() { lanes_->loop.stop(); }

void ThreadScheduler::wait_for_workers(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  lanes_->compute.wait_until_idle(deadline);
  lanes_->background.wait_until_idle(deadline);
}

}  // namespace emberline
