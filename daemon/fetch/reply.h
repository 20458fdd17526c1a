#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "daemon/fetch/connection.h"

namespace emberline {

/// One HTTP reply, read as it arrives. If it is malformed or cut short, the constructor or `read`
/// throws a `bad_input` error.
class HttpReply {
 public:
  /// Blocks until the headers have arrived. `connection` must outlive the reply.
  explicit HttpReply(Connection& connection);
  ~HttpReply();
  HttpReply(const HttpReply&) = delete;
  HttpReply& operator=(const HttpReply&) = delete;

  unsigned status() const;
  /// Returns text such as `404 Not Found`, cut and escaped so that a message can quote it.
  std::string status_line() const;
  /// Returns a header's value, or an empty string if it is absent. The name's case does not matter.
  std::string header(const char* name) const;
  /// The body's size in bytes, if the server announced it.
  std::optional<std::uint64_t> length() const;

  /// Reads some of the body, with chunked encoding removed. Returns the number of bytes, or 0 at
  /// the end.
  std::size_t read(std::span<char> into);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace emberline
