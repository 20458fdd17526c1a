#include "tests/daemon/server/local_daemon.h"

#include <boost/json/parse.hpp>
#include <catch2/catch.hpp>

#include "core/io/uri.h"
#include "daemon/methods/methods.h"
#include "daemon/rpc/log.h"

namespace emberline::test {

void ManualScheduler::run(const std::vector<Lane>& lanes) {
  while (true) {
    const auto lane = std::ranges::find_if(lanes, [&](Lane of) { return !queues_[of].empty(); });
    if (lane == lanes.end()) return;
    const Task task = std::move(queues_[*lane].front());
    queues_[*lane].pop_front();
    task();
  }
}

void ManualScheduler::advance(std::chrono::milliseconds time) {
  const std::chrono::milliseconds until = now_ + time;
  for (run(); !timers_.empty() && timers_.begin()->first <= until; run()) {
    auto due = timers_.extract(timers_.begin());
    now_ = due.key();
    post(Lane::loop, std::move(due.mapped()));
  }
  now_ = until;
}

LocalDaemon::LocalDaemon(const std::filesystem::path& workspace, const Limits& limits,
                         boost::json::object client)
    : state_(server, limits, std::size_t{1} << 20) {
  log::set_level("error");
  bind_methods(state_);
  client["rootUri"] = path_to_uri(workspace);
  call("initialize", std::move(client));
  server.receive({std::nullopt, "initialized", boost::json::object()});
  scheduler.run({Lane::loop});
}

std::int64_t LocalDaemon::start(const std::string& method, Json params) {
  server.receive({RequestId(++last_id_), method, std::move(params)});
  return last_id_;
}

Json LocalDaemon::call(const std::string& method, Json params) {
  const std::int64_t id = start(method, std::move(params));
  scheduler.run();
  return replies.at(id);
}

void LocalDaemon::notify(const std::string& method, Json params) {
  server.receive({std::nullopt, method, std::move(params)});
  scheduler.run();
}

std::int64_t LocalDaemon::open(const std::filesystem::path& file) {
  const Json opened = call("profile/open", {{"sources", boost::json::array{file.string()}}});
  return std::stoll(text_at(opened, "/profile"));
}

void LocalDaemon::send(std::string body) {
  const boost::json::object message = boost::json::parse(body).as_object();
  if (message.contains("method")) {
    return notifications[message.at("method").as_string().c_str()].push_back(message.at("params"));
  }
  const Json& outcome = message.at(message.contains("result") ? "result" : "error");
  const bool is_first_reply = replies.emplace(message.at("id").as_int64(), outcome).second;
  CHECK(is_first_reply);
}

std::string text_at(const Json& json, std::string_view pointer) {
  boost::json::error_code error;
  const Json* value = json.find_pointer(pointer, error);
  if (value == nullptr) FAIL(serialize_json(json) << " has no " << pointer);
  return value->is_string() ? value->as_string().c_str() : serialize_json(*value);
}

}  // namespace emberline::test
