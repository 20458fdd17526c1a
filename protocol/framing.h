#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "core/io/input.h"

// In LSP's framing, each message is `Content-Length: N`, an empty line, and a body of N bytes. In
// MCP's, each is one line.
namespace emberline {

/// One message's body or, if `problem` is not empty, what was wrong with its framing.
struct Framed {
  std::string body;
  std::string problem;
};

/// Splits a stream into messages. After a framing error it skips to the next `Content-Length`, so
/// one bad message does not end the connection.
class FrameReader {
 public:
  explicit FrameReader(Input& in) : in_(in) {}
  /// Blocks until the next message has arrived, and returns nothing at the end of the stream. It
  /// never waits for bytes beyond the end of that message.
  std::optional<Framed> next();

 private:
  /// Returns false at the end of the stream.
  bool read_line(std::string& line);
  bool find_next_header();
  Framed framing_error(std::string problem);

  Input& in_;
  /// Set after a framing error, until the next call of `next` has skipped to a header.
  bool resynchronizing_ = false;
};

/// Like `FrameReader::next`, for messages that are lines. Blank lines are skipped.
std::optional<Framed> next_line_message(Input& in);

/// Returns `body` with its header in front.
std::string frame(std::string body);

}  // namespace emberline
