#include "core/base/text.h"

#include <algorithm>

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include "core/base/characters.h"

namespace emberline {
namespace {

/// Returns the length of the UTF-8 sequence at the start of `bytes`, or 0 if it is not valid.
std::size_t sequence_length(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  const auto* at = bytes.data();
  const auto code = utf::utf_traits<char>::decode(at, bytes.data() + bytes.size());
  return code == utf::illegal || code == utf::incomplete
             ? 0
             : static_cast<std::size_t>(at - bytes.data());
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  // Most text is ASCII, which this loop without branches detects quickly.
  unsigned char all = 0;
  for (const char c : bytes) all |= static_cast<unsigned char>(c);
  if (all < 0x80) return true;
  while (!bytes.empty()) {
    const std::size_t length = sequence_length(bytes);
    if (length == 0) return false;
    bytes.remove_prefix(length);
  }
  return true;
}

std::string repair_utf8(std::string_view bytes) {
  if (is_utf8(bytes)) return std::string(bytes);
  std::string text;
  while (!bytes.empty()) {
    const std::size_t length = sequence_length(bytes);
    text += length == 0 ? "\uFFFD" : bytes.substr(0, length);
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string text;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) text += separator;
    text += piece;
  }
  return text;
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string_view base_name(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

std::string hex(std::uint64_t value) { return fmt::format("{:#x}", value); }

std::string quoted_excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  const bool cut = text.size() > kLongest;
  return "\"" + printable(text.substr(0, kLongest)) + (cut ? "…\"" : "\"");
}

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string out;
  out.reserve(text.size());
  for (auto at = text.begin(); at != text.end();) {
    const auto start = at;
    const utf::code_point code = utf::utf_traits<char>::decode(at, text.end());
    if (code == utf::illegal || code == utf::incomplete) {
      // A terminal that is not set to UTF-8 would take the lone byte 0x9b for a control.
      out += "\uFFFD";
      at = start + 1;
    } else if (!is_unsafe_character(code)) {
      out.append(start, at);
    } else if (code < 0x100) {
      out += fmt::format("\\x{:02x}", code);
    } else {
      out += fmt::format("\\u{{{:x}}}", code);
    }
  }
  return out;
}

}  // namespace emberline
