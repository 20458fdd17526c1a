#include "protocol/framing.h"

#include <charconv>
#include <utility>

#include "core/base/limits.h"
#include "core/base/text.h"

namespace emberline {
namespace {

constexpr std::string_view kLength = "content-length:";
constexpr std::size_t kLongestHeader = 1024;

bool is_header(std::string_view line) {
  const auto name_end =
      line.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
  return line.size() < kLongestHeader && name_end != std::string_view::npos &&
         line[name_end] == ':';
}

}  // namespace

bool FrameReader::read_line(std::string& line) {
  line.clear();
  while (!in_.at_end()) {
    const char c = in_.peek(1)[0];
    // This is JSON without a header. Report it at once, since a line end may never follow.
    if (line.empty() && (c == '{' || c == '[')) {
      line = in_.peek(1).substr(0, kLongestHeader);
      return true;
    }
    in_.skip(1);
    if (c == '\n' || line.size() == kLongestHeader) return true;
    if (c != '\r') line += c;
  }
  return false;
}

bool FrameReader::find_next_header() {
  for (; in_.peek(kLength.size()).size() >= kLength.size(); in_.skip(1)) {
    const std::string_view next = in_.peek(1).substr(0, kLength.size());
    if (next.back() == ':' && to_lower(next) == kLength) return true;
  }
  return false;
}

Framed FrameReader::framing_error(std::string problem) {
  resynchronizing_ = true;
  return {.problem = std::move(problem)};
}

std::optional<Framed> FrameReader::next() {
  if (std::exchange(resynchronizing_, false) && !find_next_header()) return std::nullopt;
  std::optional<std::size_t> length;
  bool has_headers = false;
  for (std::string line; !has_headers || !line.empty(); has_headers |= !line.empty()) {
    if (!read_line(line)) return std::nullopt;
    if (!line.empty() && !is_header(line)) {
      return framing_error("expected a Content-Length header and then an empty line, got " +
                           quoted_excerpt(line));
    }
    if (!to_lower(line).starts_with(kLength)) continue;
    const std::string_view digits = trim(std::string_view(line).substr(kLength.size()));
    const auto parsed = std::from_chars(digits.begin(), digits.end(), length.emplace());
    if (parsed.ec != std::errc() || parsed.ptr != digits.end() || *length > kMaxRecord) {
      return framing_error("Content-Length must be a number of bytes up to 64 MiB, not " +
                           quoted_excerpt(digits));
    }
  }
  if (!length) return framing_error("the message has no Content-Length header");

  const std::string_view body = in_.peek(*length).substr(0, *length);
  if (body.size() < *length) {
    return framing_error("the input ended after " + std::to_string(body.size()) +
                         " of the message's " + std::to_string(*length) + " bytes");
  }
  Framed framed{std::string(body)};
  in_.skip(*length);
  return framed;
}

std::optional<Framed> next_line_message(Input& in) {
  Framed framed;
  while (!in.at_end()) {
    const std::string_view window = in.peek(1);
    const std::string_view piece = window.substr(0, window.find('\n'));
    const bool ends_line = piece.size() < window.size();
    if (framed.body.size() + piece.size() > kMaxRecord) {
      framed.problem = "the message is longer than 64 MiB";
    } else {
      framed.body += piece;
    }
    in.skip(piece.size() + (ends_line ? 1 : 0));
    if (ends_line && !trim(framed.body).empty()) return framed;
  }
  return trim(framed.body).empty() ? std::nullopt : std::optional(framed);
}

std::string frame(std::string body) {
  body.insert(0, "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n");
  return body;
}

}  // namespace emberline
