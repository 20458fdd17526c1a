#pragma once
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "daemon/fetch/fetch.h"
#include "daemon/fetch/reply.h"
#include "daemon/pyroscope/query.h"
#include "protocol/pyroscope_methods.h"

namespace emberline::pyroscope {

inline constexpr std::string_view kTypeLabel = "__profile_type__";

Time now();

/// Calls one server. Its calls block, and their errors are in plain words and name no secret.
class Client {
 public:
  /// `timeout` is for each call, in seconds, and 0 is the default. Throws if no server is named.
  Client(const PyroscopeServer& server, double timeout, FetchProgress progress,
         std::stop_token stop);

  /// The values of the label `name`, or without one the labels' names. Both are sorted.
  std::vector<std::string> labels(const Query& query, const std::optional<std::string>& name) const;
  /// Each combination that the labels `names` have.
  using Labels = std::map<std::string, std::string, std::less<>>;
  std::vector<Labels> series(const Query& query, const std::vector<std::string_view>& names) const;
  /// The sum of the profiles of one type, in pprof's format.
  std::string merged_profile(const Query& query, const std::string& type) const;

 private:
  std::string call(std::string_view method, std::string body) const;

  HttpRequest base_;
  double timeout_;
  FetchProgress progress_;
  std::stop_token stop_;
};

}  // namespace emberline::pyroscope
