#include "daemon/rpc/server.h"

#include <algorithm>

#include "core/base/text.h"
#include "daemon/rpc/log.h"

namespace emberline {
namespace {

/// How long requests may go on after the end of the input.
constexpr std::chrono::milliseconds kTimeToFinish{1000};

void log_failure_of(const std::function<void()>& task) {
  try {
    task();
  } catch (const std::exception&) {
    const RpcError error = to_rpc_error(std::current_exception());
    if (error.code != RpcCode::cancelled) log::warn(error.message);
  }
}

}  // namespace

Server::Server(Scheduler& scheduler, ClientChannel& client, Dialect dialect)
    : scheduler_(scheduler),
      client_(client),
      dialect_(dialect),
      stage_(dialect == Dialect::lsp ? Stage::starting : Stage::serving) {
  if (dialect != Dialect::lsp) return;
  router_.notification<CancelRequest>([this](const CancelParams& params) { cancel(params.id); });
}

void Server::postpone(std::string_view method, std::function<bool()> must_wait) {
  postponed_[std::string(method)].must_wait = std::move(must_wait);
}

bool Server::is_running(std::string_view method) const {
  return std::ranges::any_of(pending_,
                             [&](const auto& entry) { return entry.second.method == method; });
}

void Server::receive(Message message) {
  post([this, message = std::move(message)] { handle(message); });
}

void Server::end_of_input() {
  post([this] {
    input_ended_ = true;
    if (pending_.empty()) end_now(0);
    post_after(kTimeToFinish, [this] { end_now(0); });
  });
}

void Server::end(int status) {
  post([this, status] { end_now(status); });
}

void Server::post(std::function<void()> task) {
  scheduler_.post(Lane::loop, [this, task = std::move(task)] { run_on_loop(task); });
}

void Server::post_after(std::chrono::milliseconds delay, std::function<void()> task) {
  scheduler_.post_after(delay, [this, task = std::move(task)] { run_on_loop(task); });
}

void Server::spawn(std::function<void(const std::stop_token&)> task) {
  scheduler_.post(Lane::background, [task = std::move(task), stop = ending_.get_token()] {
    log_failure_of([&] { task(stop); });
  });
}

void Server::send(std::string_view method, std::string params, bool is_request) {
  post([this, method = std::string(method), params = std::move(params), is_request] {
    const auto id = is_request ? std::optional<RequestId>(++last_id_) : std::nullopt;
    client_.send(call_message(id, method, params));
  });
}

void Server::run_on_loop(const std::function<void()>& task) {
  if (stage_ == Stage::ended) return;
  log_failure_of(task);
  log_failure_of([this] { resume_postponed(); });
  send_finished_batches();
}

void Server::handle(const Message& message) {
  if (dialect_ == Dialect::mcp && !message.batch.empty()) return handle_batch(message.batch);
  if (message.error) return refuse(message.id, *message.error);
  // The client's answer to a request of ours.
  if (message.method.empty()) return;
  if (dialect_ == Dialect::lsp && message.method == "exit")
    return end_now(stage_ == Stage::shut_down ? 0 : 1);
  if (message.id) return handle_request(*message.id, message.method, message.params);
  const auto* handler = router_.find_notification(message.method);
  if (handler != nullptr && stage_ == Stage::serving) (*handler)(message.params);
}

void Server::handle_batch(const std::vector<Message>& messages) {
  Batch& batch = batches_.emplace_back();
  for (const Message& message : messages) {
    if (message.id || message.error) batch.ids.insert(message.id);
  }
  for (const Message& message : messages) log_failure_of([&] { handle(message); });
}

void Server::reply(const std::optional<RequestId>& id, std::string body) {
  const auto batch =
      std::ranges::find_if(batches_, [&](const Batch& one) { return one.ids.contains(id); });
  if (batch == batches_.end()) return client_.send(std::move(body));
  batch->replies.push_back(std::move(body));
}

void Server::send_finished_batches() {
  const auto is_pending = [&](const std::optional<RequestId>& id) {
    return id && pending_.contains(*id);
  };
  std::erase_if(batches_, [&](const Batch& batch) {
    if (std::ranges::any_of(batch.ids, is_pending)) return false;
    if (!batch.replies.empty()) client_.send("[" + join(batch.replies, ",") + "]");
    return true;
  });
}

void Server::handle_request(const RequestId& id, const std::string& method, const Json& params) {
  if (const auto error = check_turn(id, method)) return refuse(id, *error);
  if (dialect_ == Dialect::lsp && method == "shutdown") {
    stage_ = Stage::shut_down;
    return client_.send(result_message(id, "null"));
  }
  if (router_.find_request(method) == nullptr) {
    return refuse(id, {RpcCode::method_not_found, "there is no method " + quoted_excerpt(method)});
  }
  log::debug("request " + method);
  pending_[id].method = method;
  const auto postponed = postponed_.find(method);
  if (postponed == postponed_.end()) return dispatch(id, method, params);
  postponed->second.requests.emplace_back(id, params);
}

void Server::resume_postponed() {
  for (auto& [method, postponed] : postponed_) {
    if (postponed.requests.empty() || postponed.must_wait()) continue;
    for (const auto& [id, params] : std::exchange(postponed.requests, {}))
      dispatch(id, method, params);
  }
}

/// Runs the handler of a pending request.
void Server::dispatch(const RequestId& id, const std::string& method, const Json& params) {
  try {
    Router::Job job = (*router_.find_request(method))(params);
    if (stage_ == Stage::starting) stage_ = Stage::serving;
    start(id, std::move(job));
  } catch (const std::exception&) {
    complete(id, [thrown = std::current_exception()]() -> std::string {
      std::rethrow_exception(thrown);
    });
  }
}

/// The error for a request that LSP does not allow at this point.
std::optional<RpcError> Server::check_turn(const RequestId& id, const std::string& method) const {
  if (pending_.contains(id)) return RpcError{RpcCode::invalid_request, "that id is still in use"};
  if (stage_ == Stage::shut_down) {
    return RpcError{RpcCode::invalid_request, "the daemon has been shut down; send exit"};
  }
  if (stage_ == Stage::starting && method != "initialize") {
    return RpcError{RpcCode::not_initialized, "send initialize first"};
  }
  if (dialect_ == Dialect::lsp && stage_ == Stage::serving && method == "initialize") {
    return RpcError{RpcCode::invalid_request, "initialize has been sent already"};
  }
  return std::nullopt;
}

void Server::start(const RequestId& id, Router::Job job) {
  const std::stop_token stop = pending_.at(id).stop.get_token();
  auto work = [run = std::move(job.run), stop]() -> Router::Finish {
    try {
      throw_if_stopped(stop);
      return run(stop);
    } catch (const std::exception&) {
      return
          [thrown = std::current_exception()]() -> std::string { std::rethrow_exception(thrown); };
    }
  };
  if (job.lane == Lane::loop) return complete(id, work());
  scheduler_.post(job.lane, [this, id, stop, work = std::move(work)] {
    log_failure_of([&] {
      post([this, id, stop, finish = work()] {
        // A cancelled request has had its reply.
        if (!stop.stop_requested()) complete(id, finish);
      });
    });
  });
}

void Server::complete(const RequestId& id, const Router::Finish& finish) {
  pending_.erase(id);
  try {
    reply(id, result_message(id, finish()));
  } catch (const std::exception&) {
    refuse(id, to_rpc_error(std::current_exception()));
  }
  if (input_ended_ && pending_.empty()) end_now(0);
}

void Server::cancel(const RequestId& id) {
  const auto request = pending_.find(id);
  if (request == pending_.end()) return;
  request->second.stop.request_stop();
  if (const auto postponed = postponed_.find(request->second.method); postponed != postponed_.end())
    std::erase_if(postponed->second.requests, [&](const auto& entry) { return entry.first == id; });
  pending_.erase(request);
  if (dialect_ == Dialect::lsp) refuse(id, {RpcCode::cancelled, "cancelled"});
}

void Server::refuse(const std::optional<RequestId>& id, const RpcError& error) {
  (error.code == RpcCode::internal_error ? log::error : log::debug)(error.message);
  reply(id, error_message(id, error));
}

void Server::end_now(int status) {
  stage_ = Stage::ended;
  ending_.request_stop();
  while (!pending_.empty()) cancel(RequestId(pending_.begin()->first));
  send_finished_batches();
  client_.close(status);
}

}  // namespace emberline
