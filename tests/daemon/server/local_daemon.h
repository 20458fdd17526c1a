#pragma once
#include <chrono>
#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "daemon/state/state.h"

namespace emberline::test {

/// Runs tasks on the test's own thread, and only when told to, so that a test decides in which
/// order things happen. Its clock moves only by `advance`.
class ManualScheduler : public Scheduler {
 public:
  void post(Lane lane, Task task) override { queues_[lane].push_back(std::move(task)); }
  void post_after(std::chrono::milliseconds delay, Task task) override {
    timers_.emplace(now_ + delay, std::move(task));
  }

  /// Runs the tasks of these lanes, and those that they post there, until none is left.
  void run(const std::vector<Lane>& lanes = {Lane::loop, Lane::background, Lane::compute});
  /// Lets time pass, and runs all that becomes due.
  void advance(std::chrono::milliseconds time);

 private:
  std::map<Lane, std::deque<Task>> queues_;
  std::multimap<std::chrono::milliseconds, Task> timers_;
  std::chrono::milliseconds now_{0};
};

/// An initialized daemon with all of its methods, inside the test's process and without threads.
class LocalDaemon : private ClientChannel {
 public:
  /// `client` has further params for `initialize`. Work that `initialized` starts has not run yet.
  explicit LocalDaemon(const std::filesystem::path& workspace, const Limits& limits = {},
                       boost::json::object client = {});

  /// Sends a request and returns its id. Nothing runs until the scheduler is told to.
  std::int64_t start(const std::string& method, Json params);
  /// These two send a message and run all work. `call` gives the result, or else the error.
  Json call(const std::string& method, Json params);
  void notify(const std::string& method, Json params);
  /// Opens a profile, and returns its id.
  std::int64_t open(const std::filesystem::path& file);

  /// The result or the error of each request that has been answered, by id.
  std::map<std::int64_t, Json> replies;
  /// The params of the daemon's notifications, by method.
  std::map<std::string, std::vector<Json>> notifications;
  std::optional<int> exit_status;

  ManualScheduler scheduler;
  Server server{scheduler, *this};

 private:
  void send(std::string body) override;
  void close(int status) override { exit_status = status; }

  State state_;
  std::int64_t last_id_ = 0;
};

/// The value at a JSON pointer such as `/rows/0/name`: a string as it is, and all else as JSON.
std::string text_at(const Json& json, std::string_view pointer);

}  // namespace emberline::test
