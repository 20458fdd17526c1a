#pragma once
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace emberline {

/// A TCP connection, with or without TLS. Its calls block, and fail with a `bad_input`.
class Connection {
 public:
  /// Called before each step, and ten times a second while one waits. It throws to give up.
  using Tick = std::function<void()>;

  Connection(const std::string& host, int port, Tick tick);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// With `check_certificate`, the system must trust the server's, and it must be for `host`.
  void start_tls(const std::string& host, bool check_certificate);
  void write(std::string_view bytes);
  /// Fills some of `into` and returns how much; 0 is the end.
  std::size_t read(std::span<char> into);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace emberline
