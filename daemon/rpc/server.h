#pragma once
#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/rpc/router.h"
#include "daemon/rpc/scheduler.h"
#include "protocol/message.h"

namespace emberline {

/// The server's way back to its client. Its functions are called on the event loop, and must not
/// wait.
class ClientChannel {
 public:
  virtual ~ClientChannel() = default;
  /// `body` is one JSON-RPC message.
  virtual void send(std::string body) = 0;
  /// The server has ended, and will send nothing more. `status` is the process's exit status.
  virtual void close(int status) = 0;
};

/// The rules that a protocol adds to JSON-RPC.
enum class Dialect {
  /// A session starts with `initialize` and ends with `shutdown` and `exit`. Each request gets
  /// exactly one reply, even if it is cancelled.
  lsp,
  /// Requests may come at any time, and in batches. One that is cancelled gets no reply.
  mcp,
};

/// JSON-RPC with cancellation. The server has no streams or threads of its own: it is given
/// messages, and runs its work on a `Scheduler`.
class Server {
 public:
  /// Both must outlive the server, and the server must outlive the tasks that it has posted.
  Server(Scheduler& scheduler, ClientChannel& client, Dialect dialect = Dialect::lsp);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// Handlers are added before the first message is received, or on the event loop.
  Router& router() { return router_; }

  // These three may be called only on the event loop.

  /// Does nothing if the request has had its reply.
  void cancel(const RequestId& id);
  /// Makes the requests for `method` wait for as long as `must_wait` returns true. It is asked
  /// after each task of the event loop. The client can cancel a request that waits.
  void postpone(std::string_view method, std::function<bool()> must_wait);
  /// Whether a request for `method` has had no reply yet.
  bool is_running(std::string_view method) const;

  // The rest may be called on any thread.

  void receive(Message message);
  /// No more messages will come. Requests that are running get a moment to finish.
  void end_of_input();
  /// Cancels all requests and tasks, and closes the channel.
  void end(int status);

  template <class Method>
  void notify(const typename Method::Params& params) {
    send(Method::kMethod, serialize_json(params), false);
  }
  /// Sends the client a request whose answer does not matter, such as one to refresh its lenses.
  template <class Method>
  void ask(const typename Method::Params& params) {
    send(Method::kMethod, serialize_json(params), true);
  }

  /// These run `task` on the event loop. An exception from any task is logged.
  void post(std::function<void()> task);
  void post_after(std::chrono::milliseconds delay, std::function<void()> task);
  /// Runs `task` in the background lane. Its token is stopped when the server ends.
  void spawn(std::function<void(const std::stop_token&)> task);

 private:
  enum class Stage { starting, serving, shut_down, ended };
  struct Pending {
    std::string method;
    std::stop_source stop;
  };
  struct Postponed {
    std::function<bool()> must_wait;
    /// The id and params of each request that waits, the earliest first.
    std::vector<std::pair<RequestId, Json>> requests;
  };
  /// The replies to a batch are sent together, once none of its requests is pending.
  struct Batch {
    std::set<std::optional<RequestId>> ids;
    std::vector<std::string> replies;
  };

  void send(std::string_view method, std::string params, bool is_request);

  // These run on the event loop.
  void run_on_loop(const std::function<void()>& task);
  void handle(const Message& message);
  void handle_request(const RequestId& id, const std::string& method, const Json& params);
  std::optional<RpcError> check_turn(const RequestId& id, const std::string& method) const;
  void dispatch(const RequestId& id, const std::string& method, const Json& params);
  void resume_postponed();
  void send_finished_batches();
  void start(const RequestId& id, Router::Job job);
  void complete(const RequestId& id, const Router::Finish& finish);
  void handle_batch(const std::vector<Message>& messages);
  void reply(const std::optional<RequestId>& id, std::string body);
  void refuse(const std::optional<RequestId>& id, const RpcError& error);
  void end_now(int status);

  Scheduler& scheduler_;
  ClientChannel& client_;
  Router router_;
  Dialect dialect_;
  Stage stage_;
  /// The requests that have had no reply yet.
  std::map<RequestId, Pending> pending_;
  std::map<std::string, Postponed> postponed_;
  std::vector<Batch> batches_;
  std::stop_source ending_;
  bool input_ended_ = false;
  /// Of the requests that we send.
  std::int64_t last_id_ = 0;
};

}  // namespace emberline
