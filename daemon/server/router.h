#pragma once
#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <utility>

#include "protocol/codec.h"

namespace emberline {

/// Where a request's work runs.
enum class Lane {
  loop,   ///< At once, on the event loop: only for what is instant.
  query,  ///< On the pool.
  load,   ///< On a thread of its own, so that it never holds up a query.
};

/// From method names to handlers, which take and return plain structs and report by throwing.
/// The router decodes, and the server replies exactly once.
class Router {
 public:
  /// Back on the event loop: gives the result.
  using Finish = std::function<Json()>;
  /// Off the event loop: the work.
  using Job = std::function<Finish(std::stop_token)>;
  struct Route {
    Lane lane = Lane::loop;
    /// On the event loop: takes what the work needs from the daemon's state.
    std::function<Job(const Json& params)> prepare;
  };

  /// `handle(params)` gives the result, on the event loop.
  template <class Method, class Handle>
  void request(const Handle& handle) {
    request<Method>(Lane::loop, [handle](const typename Method::Params& params) {
      return [result = handle(params)](const std::stop_token&) { return result; };
    });
  }

  /// `prepare(params)` runs on the event loop and gives `work`; `work(stop)` runs in `lane` and
  /// gives the result. If the work must change the daemon's state, it gives instead a function that
  /// does so and gives the result, which runs on the event loop unless the request was cancelled.
  template <class Method, class Prepare>
  void request(Lane lane, const Prepare& prepare) {
    using Result = typename Method::Result;
    requests_[std::string(Method::kMethod)] = {
        lane, [prepare](const Json& params) -> Job {
          return [work = prepare(from_json<typename Method::Params>(params))](
                     const std::stop_token& stop) -> Finish {
            auto outcome = work(stop);
            if constexpr (std::is_invocable_v<decltype(outcome)>) {
              return [finish = std::move(outcome)] { return to_json<Result>(finish()); };
            } else {
              return [json = to_json<Result>(outcome)]() mutable { return std::move(json); };
            }
          };
        }};
  }

  /// `handle(params)` runs on the event loop.
  template <class Method, class Handle>
  void notification(const Handle& handle) {
    notifications_[std::string(Method::kMethod)] = [handle](const Json& params) {
      handle(from_json<typename Method::Params>(params));
    };
  }

  /// Null for an unknown method.
  const Route* find_request(const std::string& method) const {
    const auto found = requests_.find(method);
    return found == requests_.end() ? nullptr : &found->second;
  }
  const std::function<void(const Json&)>* find_notification(const std::string& method) const {
    const auto found = notifications_.find(method);
    return found == notifications_.end() ? nullptr : &found->second;
  }

 private:
  std::map<std::string, Route> requests_;
  std::map<std::string, std::function<void(const Json&)>> notifications_;
};

}  // namespace emberline
