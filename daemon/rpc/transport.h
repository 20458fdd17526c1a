#pragma once
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <string>

#include "core/io/byte_stream.h"
#include "daemon/rpc/server.h"
#include "daemon/rpc/thread_scheduler.h"

namespace emberline {

/// Runs a `Server` over a pair of streams, with its dialect's framing. One thread reads and another
/// writes, so the event loop never waits for the client, even for one that has stopped reading.
class StreamTransport : private ClientChannel {
 public:
  /// Writes all of the bytes, or throws.
  using Write = std::function<void(std::string_view bytes)>;

  StreamTransport(StreamPtr input, Write output, Dialect dialect);

  Server& server() { return server_; }

  /// Serves until the server ends, and returns the exit status. Nothing can interrupt a blocked
  /// read or write, so the caller must then end the process without destroying this object.
  int run();

 private:
  void send(std::string body) override;
  void close(int status) override;

  void read_messages();
  void write_messages();
  void wait_while_client_reads();

  StreamPtr input_;
  Write output_;
  Dialect dialect_;
  ThreadScheduler scheduler_;
  Server server_{scheduler_, *this, dialect_};
  int status_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// Framed messages that the writing thread has not taken yet.
  std::deque<std::string> outbox_;
  /// Bytes of those messages, and of the one that is being written.
  std::uint64_t unwritten_ = 0;
  bool output_failed_ = false;
};

}  // namespace emberline
