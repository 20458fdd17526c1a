#include "daemon/fetch/reply.h"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>

#include "core/base/error.h"
#include "core/base/text.h"

namespace emberline {

namespace http = boost::beast::http;

struct HttpReply::State {
  static constexpr std::size_t kChunk = std::size_t{64} << 10;
  static constexpr std::uint32_t kHeaderLimit = 60 << 10;

  void start() {
    parser.emplace();
    parser->header_limit(kHeaderLimit);
    parser->body_limit(UINT64_MAX);
  }

  /// Parses some of what has arrived, or else waits for more.
  void step() {
    boost::system::error_code error = http::error::need_more;
    if (buffer.size() > 0) buffer.consume(parser->put(buffer.data(), error));
    // `need_buffer` only means that the caller's buffer is full.
    if (!error || error == http::error::need_buffer) return;
    // Beast does not limit the line that starts a chunk, so the buffer's size is checked here.
    if (error != http::error::need_more || buffer.size() > kChunk) {
      throw bad_input("the reply is not valid HTTP (" + error.message() + ")");
    }
    const auto room = buffer.prepare(kChunk);
    const std::size_t count = connection.read({static_cast<char*>(room.data()), room.size()});
    buffer.commit(count);
    if (count > 0) return;
    if (!parser->got_some()) throw bad_input("the server closed the connection without a reply");
    parser->put_eof(error);
    if (error) throw bad_input("the server closed the connection in the middle of its reply");
  }

  Connection& connection;
  boost::beast::flat_buffer buffer;
  std::optional<http::response_parser<http::buffer_body>> parser;
};

HttpReply::HttpReply(Connection& connection) : state_(std::make_unique<State>(connection)) {
  // Replies with a status of 1xx come before the real one.
  do {
    state_->start();
    while (!state_->parser->is_header_done()) state_->step();
  } while (status() / 100 == 1);
}

HttpReply::~HttpReply() = default;

unsigned HttpReply::status() const { return state_->parser->get().result_int(); }

std::string HttpReply::status_line() const {
  constexpr std::size_t kLongestReason = 80;
  const std::string reason(state_->parser->get().reason().substr(0, kLongestReason));
  return std::to_string(status()) + " " + printable(reason);
}

std::string HttpReply::header(const char* name) const {
  return std::string(state_->parser->get()[name]);
}

std::optional<std::uint64_t> HttpReply::length() const {
  const auto length = state_->parser->content_length();
  return length ? std::optional(*length) : std::nullopt;
}

std::size_t HttpReply::read(std::span<char> into) {
  auto& body = state_->parser->get().body();
  body.data = into.data();
  body.size = into.size();
  while (body.size == into.size() && !state_->parser->is_done()) state_->step();
  return into.size() - body.size;
}

}  // namespace emberline
