#pragma once
#include <functional>
#include <memory>

namespace emberline::platform {

/// A thread whose stack holds the deepest nesting that the parsers allow. That of a `std::thread`
/// may not: on macOS it has 512 KiB.
class Thread {
 public:
  /// Throws `std::system_error` if the system has no thread to spare. `work` must not throw.
  explicit Thread(std::function<void()> work);
  /// Waits for the work, unless the thread was detached.
  ~Thread();
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;

  void detach();

 private:
  struct Running;
  std::unique_ptr<Running> running_;
};

}  // namespace emberline::platform
