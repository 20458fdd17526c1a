#pragma once
#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <string_view>

#include "daemon/server/router.h"

namespace emberline {

/// JSON-RPC with LSP's framing, lifecycle and cancellation, over standard input and output.
/// One thread reads; the event loop alone owns the daemon's state and the output.
/// Everything but `router` and `run` may be called on any thread.
class Server {
 public:
  Server();
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  Router& router();
  /// Serves until `exit`, a signal, or the end of the input. Returns the exit status.
  /// Threads may still be blocked then, so the caller must end the process without unwinding.
  int run();

  template <class Method>
  void notify(const typename Method::Params& params) {
    send(Method::kMethod, to_json(params), false);
  }
  /// Sends the client a request whose answer does not matter, such as a refresh.
  template <class Method>
  void ask(const typename Method::Params& params) {
    send(Method::kMethod, to_json(params), true);
  }

  /// Runs `task` on the event loop. What a task throws is logged.
  void post(std::function<void()> task, std::chrono::milliseconds delay = {});
  /// Runs `task` in `lane`; it is told to stop when the server does.
  void spawn(Lane lane, std::function<void(std::stop_token)> task);

 private:
  void send(std::string_view method, Json params, bool is_request);

  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace emberline
