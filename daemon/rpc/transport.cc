#include "daemon/rpc/transport.h"

#include <thread>

#include "daemon/rpc/log.h"
#include "protocol/framing.h"

namespace emberline {
namespace {

/// When the server has ended: how long cancelled work has to stop its tools and remove its files,
/// and how long the client may read nothing before we give up on the remaining replies.
constexpr std::chrono::milliseconds kPatienceAtExit{1000};
/// A message is written in pieces, so that a slow reader can be told from one that has stopped.
constexpr std::size_t kWriteSize = std::size_t{64} << 10;

}  // namespace

StreamTransport::StreamTransport(StreamPtr input, Write output, Dialect dialect)
    : input_(std::move(input)), output_(std::move(output)), dialect_(dialect) {}

int StreamTransport::run() {
  std::thread([this] { read_messages(); }).detach();
  std::thread([this] { write_messages(); }).detach();
  scheduler_.run_loop();
  scheduler_.wait_for_workers(kPatienceAtExit);
  wait_while_client_reads();
  return status_;
}

void StreamTransport::send(std::string body) {
  std::string framed = dialect_ == Dialect::lsp ? frame(std::move(body)) : std::move(body) + "\n";
  const std::scoped_lock lock(mutex_);
  unwritten_ += framed.size();
  outbox_.push_back(std::move(framed));
  changed_.notify_all();
}

void StreamTransport::close(int status) {
  status_ = status;
  scheduler_.stop_loop();
}

void StreamTransport::read_messages() {
  try {
    Input in(std::move(input_), {});
    FrameReader frames(in);
    const auto next = [&] {
      return dialect_ == Dialect::lsp ? frames.next() : next_line_message(in);
    };
    while (const std::optional<Framed> framed = next()) {
      server_.receive(framed->problem.empty()
                          ? parse_message(framed->body)
                          : Message{.error = RpcError{RpcCode::parse_error, framed->problem}});
    }
  } catch (const std::exception& error) {
    log::warn(std::string("reading from the client failed: ") + error.what());
  }
  server_.end_of_input();
}

void StreamTransport::write_messages() try {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return !outbox_.empty(); });
    const std::string message = std::move(outbox_.front());
    outbox_.pop_front();
    for (std::size_t at = 0; at < message.size(); at += kWriteSize) {
      const std::string_view piece = std::string_view(message).substr(at, kWriteSize);
      lock.unlock();
      output_(piece);
      lock.lock();
      unwritten_ -= piece.size();
      changed_.notify_all();
    }
  }
} catch (const std::exception&) {
  // The client has gone, which is one of the usual ways to end.
  server_.end(0);
  const std::scoped_lock lock(mutex_);
  output_failed_ = true;
  changed_.notify_all();
}

void StreamTransport::wait_while_client_reads() {
  std::unique_lock lock(mutex_);
  while (unwritten_ > 0 && !output_failed_) {
    const std::uint64_t before = unwritten_;
    const auto has_moved = [&] { return unwritten_ != before || output_failed_; };
    if (!changed_.wait_for(lock, kPatienceAtExit, has_moved)) return;
  }
}

}  // namespace emberline
