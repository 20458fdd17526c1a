#pragma once
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace emberline {

/// A TCP connection, with or without TLS. Its calls block, and throw a `bad_input` error if they
/// fail. It has no timeout of its own: the caller's `Tick` provides that.
class Connection {
 public:
  /// Called before each network operation, and ten times a second while one is waiting. It throws
  /// to cancel or time out, after which the connection must not be used again.
  using Tick = std::function<void()>;

  /// Looks up the host and connects to it.
  Connection(const std::string& host, int port, Tick tick);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Switches to TLS 1.2 or later. With `check_certificate`, the server's certificate must be
  /// trusted by the system and be issued for `host`.
  void start_tls(const std::string& host, bool check_certificate);
  void write(std::string_view bytes);
  /// Reads at least one byte and returns how many it read, or 0 at the end of the stream.
  std::size_t read(std::span<char> into);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace emberline
