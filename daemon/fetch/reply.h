#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "daemon/fetch/connection.h"

namespace emberline {

/// One HTTP reply, read as it arrives. One that is malformed or cut short is a `bad_input`.
class HttpReply {
 public:
  /// Waits for the header.
  explicit HttpReply(Connection& connection);
  ~HttpReply();
  HttpReply(const HttpReply&) = delete;
  HttpReply& operator=(const HttpReply&) = delete;

  unsigned status() const;
  /// Such as `404 Not Found`.
  std::string status_line() const;
  /// Empty if it is absent.
  std::string header(const char* name) const;
  std::optional<std::uint64_t> length() const;

  /// Fills some of `into` from the body and returns how much; 0 is the end.
  std::size_t read(std::span<char> into);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace emberline
