#pragma once
#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <type_traits>
#include <utility>

#include "daemon/rpc/scheduler.h"
#include "protocol/codec.h"

namespace emberline {

/// The part of a request that is done later: `run(stop)` is called in `lane`.
template <class Run>
struct Work {
  Lane lane;
  Run run;
};
template <class Run>
Work(Lane, Run) -> Work<Run>;

/// Maps method names to handlers. A handler takes and returns plain structs, and reports a failure
/// by throwing. The router decodes and encodes the JSON, and the server replies exactly once.
///
/// A request has up to three steps:
///  1. The handler runs on the event loop. It returns the result, or else a `Work` that holds
///     copies of whatever it needs from the daemon's state.
///  2. The work runs in its lane. It returns the result, or else a function for step 3.
///  3. That function runs on the event loop, unless the request was cancelled. It may change the
///     daemon's state, and returns the result.
///
///     router.request<CountMethod>([&](const CountParams& params) {
///       return Work{Lane::compute, [profile = profiles.get(params.profile)](std::stop_token stop)
///       {
///         return count(*profile, stop);
///       }};
///     });
class Router {
 public:
  /// Step 3, with the result as JSON text.
  using Finish = std::function<std::string()>;
  /// Step 2.
  using Job = Work<std::function<Finish(const std::stop_token&)>>;
  /// Step 1.
  using RequestHandler = std::function<Job(const Json& params)>;
  using NotificationHandler = std::function<void(const Json& params)>;

  template <class Method, class Handle>
  void request(const Handle& handle) {
    requests_[std::string(Method::kMethod)] = [handle](const Json& params) {
      return to_job<typename Method::Result>(handle(from_json<typename Method::Params>(params)));
    };
  }

  /// `handle(params)` runs on the event loop.
  template <class Method, class Handle>
  void notification(const Handle& handle) {
    notifications_[std::string(Method::kMethod)] = [handle](const Json& params) {
      handle(from_json<typename Method::Params>(params));
    };
  }

  /// These return null for an unknown method.
  const RequestHandler* find_request(const std::string& method) const {
    const auto found = requests_.find(method);
    return found == requests_.end() ? nullptr : &found->second;
  }
  const NotificationHandler* find_notification(const std::string& method) const {
    const auto found = notifications_.find(method);
    return found == notifications_.end() ? nullptr : &found->second;
  }

 private:
  template <class Result>
  static Job to_job(const Result& result) {
    return {Lane::loop, [json = serialize_json(result)](const std::stop_token&) -> Finish {
              return [json] { return json; };
            }};
  }

  template <class Result, class Run>
  static Job to_job(Work<Run> work) {
    return {work.lane, [run = std::move(work.run)](const std::stop_token& stop) -> Finish {
              auto outcome = run(stop);
              if constexpr (std::is_invocable_v<decltype(outcome)>) {
                return [finish = std::move(outcome)] { return serialize_json<Result>(finish()); };
              } else {
                // Encoded here, so that a large result does not occupy the event loop.
                return
                    [json = serialize_json<Result>(outcome)]() mutable { return std::move(json); };
              }
            }};
  }

  std::map<std::string, RequestHandler> requests_;
  std::map<std::string, NotificationHandler> notifications_;
};

}  // namespace emberline
