#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/fetch/url.h"

namespace emberline {

struct HttpRequest {
  Url url;
  /// Whole lines, such as `Accept: */*`.
  std::vector<std::string> headers;
  /// With a body, the request is a POST.
  std::optional<std::string> body;
  /// Lets the server compress the reply, which is then inflated as it is read.
  bool accepts_compression = false;
};

/// The reply to one request, read as it arrives. A redirect is not followed. Its calls block,
/// and throw a `bad_input` error if the connection fails or the reply is malformed or cut short.
class HttpReply {
 public:
  /// Called ten times a second while a call is waiting, with whether the request has been sent.
  /// There is no other timeout: it throws to cancel or time out.
  using Tick = std::function<void(bool is_sent)>;

  /// Blocks until the headers have arrived. With TLS, the server's certificate must be for
  /// its host and trusted by the system, unless its URL waives that.
  HttpReply(const HttpRequest& request, const std::optional<Url>& proxy, Tick tick);
  ~HttpReply();
  HttpReply(const HttpReply&) = delete;
  HttpReply& operator=(const HttpReply&) = delete;

  unsigned status() const;
  /// Returns text such as `404 Not Found`, cut and escaped so that a message can quote it.
  std::string status_line() const;
  /// These are empty if the reply has no such header. The type is in lower case.
  const std::string& content_type() const;
  const std::string& location() const;
  /// The body's size in bytes, if the server announced it.
  std::optional<std::uint64_t> length() const;

  /// Reads some of the body. Returns the number of bytes, or 0 at the end.
  std::size_t read(std::span<char> into);

 private:
  class Transfer;
  std::unique_ptr<Transfer> transfer_;
};

}  // namespace emberline
