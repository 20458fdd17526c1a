#pragma once
#include <chrono>
#include <string>
#include <string_view>

namespace emberline::pyroscope {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

/// Whether an input starts with `pyroscope:`, and is neither a file nor a host with a port.
bool is_query(std::string_view input);

/// What `pyroscope:api{env="prod"}?type=cpu&from=now-1h&to=now` asks for. It never names a server,
/// so whoever writes one cannot choose where credentials are sent.
struct Query {
  /// Throws an error that says what is wrong with `text`.
  static Query parse(std::string_view text, Time now);

  /// The service and the matchers as the server takes them, such as
  /// `{service_name="api",env="prod"}`. `more` is a further matcher.
  std::string selector(const std::string& more = {}) const;
  /// Such as `from 2026-01-01 09:00 to 10:00 UTC`.
  std::string range_text() const;

  std::string service;
  /// The text between the braces, which the server checks.
  std::string matchers;
  /// A profile type's whole id, or the leading or the second of its parts. It may be empty.
  std::string type;
  Time start;
  Time end;
};

/// `name="value"`, with the value escaped.
std::string equals(std::string_view name, std::string_view value);

}  // namespace emberline::pyroscope
