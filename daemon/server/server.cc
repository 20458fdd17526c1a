#include "daemon/server/server.h"

#include <csignal>
#include <cstdio>
#include <future>
#include <map>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>

#include "core/base/text.h"
#include "daemon/log.h"
#include "protocol/framing.h"
#include "protocol/message.h"

namespace emberline {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;

constexpr std::size_t kLoadThreads = 8;
/// At the end of the input, how long requests have to finish, and then cancelled work to clean up.
constexpr auto kGrace = 1000ms;

void logging_failure(const std::function<void()>& task) {
  try {
    task();
  } catch (const std::exception&) {
    const RpcError error = to_rpc_error(std::current_exception());
    if (error.code != RpcCode::cancelled) log::warn(error.message);
  }
}

}  // namespace

class Server::Loop {
 public:
  Router router;

  Loop() {
    router.notification<CancelRequest>([this](const CancelParams& params) { cancel(params.id); });
  }

  int run() {
    std::signal(SIGPIPE, SIG_IGN);
    asio::signal_set signals(io_, SIGINT, SIGTERM, SIGHUP);
    signals.async_wait([this](const auto& /*error*/, int signal) { end(128 + signal); });
    // Nothing can interrupt its read, so it is never joined.
    std::thread([this] { read_input(); }).detach();
    io_.run();
    stop_work();
    return status_;
  }

  void post(std::function<void()> task, std::chrono::milliseconds delay = {}) {
    if (delay == 0ms) return asio::post(io_, [task = std::move(task)] { logging_failure(task); });
    auto timer = std::make_shared<asio::steady_timer>(io_, delay);
    timer->async_wait([timer, task = std::move(task)](const auto&) { logging_failure(task); });
  }

  void spawn(Lane lane, std::function<void(std::stop_token)> task) {
    run_in(lane, [task = std::move(task), stop = stopping_.get_token()] { task(stop); });
  }

  void send(std::string_view method, Json params, bool is_request) {
    post([this, method = std::string(method), params = std::move(params), is_request] {
      const auto id = is_request ? std::optional<RequestId>(++last_id_) : std::nullopt;
      write(call_message(id, method, params));
    });
  }

 private:
  enum class Stage { starting, serving, shut_down };

  void read_input() {
    logging_failure([this] {
      Input in(open_stdin(), {});
      FrameReader frames(in);
      while (const std::optional<Framed> framed = frames.next()) {
        Message message = framed->problem.empty()
                              ? parse_message(framed->body)
                              : Message{.error = RpcError{RpcCode::parse_error, framed->problem}};
        post([this, message = std::move(message)] { handle(message); });
      }
    });
    post([this] {
      input_ended_ = true;
      if (pending_.empty()) end(0);
      post([this] { end(0); }, kGrace);
    });
  }

  void handle(const Message& message) {
    if (message.error) return refuse(message.id, *message.error);
    if (message.method.empty()) return;
    if (message.method == "exit") return end(stage_ == Stage::shut_down ? 0 : 1);
    if (message.id) return handle_request(*message.id, message.method, message.params);
    const auto* handler = router.find_notification(message.method);
    if (handler != nullptr && stage_ == Stage::serving) (*handler)(message.params);
  }

  std::optional<RpcError> out_of_turn(const RequestId& id, const std::string& method) const {
    if (pending_.contains(id)) return RpcError{RpcCode::invalid_request, "that id is still in use"};
    if (stage_ == Stage::shut_down) {
      return RpcError{RpcCode::invalid_request, "the daemon has been shut down; send exit"};
    }
    if (stage_ == Stage::starting && method != "initialize") {
      return RpcError{RpcCode::not_initialized, "send initialize first"};
    }
    if (stage_ == Stage::serving && method == "initialize") {
      return RpcError{RpcCode::invalid_request, "initialize has been sent already"};
    }
    return std::nullopt;
  }

  void handle_request(const RequestId& id, const std::string& method, const Json& params) {
    if (const auto error = out_of_turn(id, method)) return refuse(id, *error);
    if (method == "shutdown") {
      stage_ = Stage::shut_down;
      return write(result_message(id, nullptr));
    }
    const Router::Route* route = router.find_request(method);
    if (route == nullptr) {
      return refuse(id,
                    {RpcCode::method_not_found, "there is no method " + quoted_excerpt(method)});
    }
    log::debug("request " + method);
    try {
      Router::Job job = route->prepare(params);
      stage_ = Stage::serving;
      start(id, route->lane, std::move(job));
    } catch (const std::exception&) {
      refuse(id, to_rpc_error(std::current_exception()));
    }
  }

  void start(const RequestId& id, Lane lane, Router::Job job) {
    const std::stop_token stop = pending_[id].get_token();
    const auto work = [job = std::move(job), stop]() -> Router::Finish {
      try {
        throw_if_stopped(stop);
        return job(stop);
      } catch (const std::exception&) {
        return [thrown = std::current_exception()]() -> Json { std::rethrow_exception(thrown); };
      }
    };
    if (lane == Lane::loop) return complete(id, work());
    run_in(lane, [this, id, stop, work] {
      post([this, id, stop, finish = work()] {
        // A cancelled request has had its reply.
        if (!stop.stop_requested()) complete(id, finish);
      });
    });
  }

  void complete(const RequestId& id, const Router::Finish& finish) {
    pending_.erase(id);
    try {
      write(result_message(id, finish()));
    } catch (const std::exception&) {
      refuse(id, to_rpc_error(std::current_exception()));
    }
    if (input_ended_ && pending_.empty()) end(0);
  }

  void cancel(const RequestId& id) {
    const auto request = pending_.find(id);
    if (request == pending_.end()) return;
    request->second.request_stop();
    pending_.erase(request);
    refuse(id, {RpcCode::cancelled, "cancelled"});
  }

  void refuse(const std::optional<RequestId>& id, const RpcError& error) {
    (error.code == RpcCode::internal_error ? log::error : log::debug)(error.message);
    write(error_message(id, error));
  }

  void write(std::string_view body) {
    const std::string bytes = frame(body);
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size();
    if (!written || std::fflush(stdout) != 0) end(0);
  }

  void run_in(Lane lane, std::function<void()> task) {
    if (lane == Lane::loop) return post(std::move(task));
    asio::post(lane == Lane::query ? queries_ : loads_,
               [task = std::move(task)] { logging_failure(task); });
  }

  void end(int status) {
    if (io_.stopped()) return;
    status_ = status;
    io_.stop();
  }

  /// Gives work the time to remove its temporary files.
  void stop_work() {
    stopping_.request_stop();
    while (!pending_.empty()) cancel(RequestId(pending_.begin()->first));
    std::promise<void> joined;
    const std::future<void> done = joined.get_future();
    std::thread([this, joined = std::move(joined)]() mutable {
      queries_.join();
      loads_.join();
      joined.set_value();
    }).detach();
    done.wait_for(kGrace);
  }

  asio::io_context io_{1};
  asio::thread_pool queries_{std::max(2U, std::thread::hardware_concurrency())};
  asio::thread_pool loads_{kLoadThreads};
  std::stop_source stopping_;
  std::map<RequestId, std::stop_source> pending_;
  Stage stage_ = Stage::starting;
  bool input_ended_ = false;
  int status_ = 0;
  std::int64_t last_id_ = 0;
};

Server::Server() : loop_(std::make_unique<Loop>()) {}
Server::~Server() = default;

Router& Server::router() { return loop_->router; }
int Server::run() { return loop_->run(); }

void Server::post(std::function<void()> task, std::chrono::milliseconds delay) {
  loop_->post(std::move(task), delay);
}

void Server::spawn(Lane lane, std::function<void(std::stop_token)> task) {
  loop_->spawn(lane, std::move(task));
}

void Server::send(std::string_view method, Json params, bool is_request) {
  loop_->send(method, std::move(params), is_request);
}

}  // namespace emberline
