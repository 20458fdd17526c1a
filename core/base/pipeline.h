#pragma once
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace emberline {

/// A producer thread with a bounded queue: it fills batches a few ahead of the one thread that
/// consumes them. Batches are reused, so their buffers are allocated only once. The destructor
/// waits for the producer, so `fill` must not block for ever.
template <class Batch>
class Pipeline {
 public:
  /// Starts the thread. `fill(batch)` must overwrite the batch, which may hold old data, and return
  /// true; or return false when there is no more data.
  explicit Pipeline(std::function<bool(Batch&)> fill)
      : fill_(std::move(fill)), thread_([this](const std::stop_token& stop) { produce(stop); }) {}

  /// Waits for the next batch and moves it into `batch`, whose old buffer is taken for reuse.
  /// Returns false at the end. If `fill` threw, the exception is rethrown here after the earlier
  /// batches.
  bool next(Batch& batch) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !full_.empty() || ended_; });
    if (full_.empty()) {
      if (failure_) std::rethrow_exception(failure_);
      return false;
    }
    spare_.push_back(std::move(batch));
    batch = std::move(full_.front());
    full_.pop_front();
    changed_.notify_all();
    return true;
  }

 private:
  static constexpr std::size_t kAhead = 4;

  void produce(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!ended_ && changed_.wait(lock, stop, [&] { return full_.size() < kAhead; })) {
      Batch batch;
      if (!spare_.empty()) {
        batch = std::move(spare_.back());
        spare_.pop_back();
      }
      lock.unlock();
      bool filled = false;
      std::exception_ptr failure;
      try {
        filled = fill_(batch);
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      if (filled) full_.push_back(std::move(batch));
      ended_ = !filled;
      failure_ = failure;
      changed_.notify_all();
    }
  }

  std::function<bool(Batch&)> fill_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Batch> full_;
  std::vector<Batch> spare_;
  bool ended_ = false;
  std::exception_ptr failure_;
  // Declared last, so that the thread is stopped and joined before the other members are destroyed.
  std::jthread thread_;
};

}  // namespace emberline
