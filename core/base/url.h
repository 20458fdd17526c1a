#pragma once
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace emberline {

/// With each `%41` of a URL as its byte. A `%` that starts no escape stays.
inline std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char* const digits = text.data() + at + 1;
    std::uint8_t byte = 0;
    const bool escaped = text[at] == '%' && at + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += 2;
  }
  return decoded;
}

/// The path of a `file:` URL; anything else as it is.
inline std::string path_of_url(std::string_view url) {
  constexpr std::string_view kScheme = "file://";
  if (!url.starts_with(kScheme)) return std::string(url);
  url.remove_prefix(kScheme.size());
  if (url.starts_with("localhost/")) url.remove_prefix(url.find('/'));
  std::string path = percent_decoded(url.substr(0, url.find('?')));
  const auto has_drive = [&](std::size_t at) {
    return path.size() > at + 1 && path[at + 1] == ':';
  };
  if (!path.starts_with('/')) return has_drive(0) ? path : "//" + path;
  return has_drive(1) ? path.substr(1) : path;
}

}  // namespace emberline
