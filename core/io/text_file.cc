#include "core/io/text_file.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/unwrap.h"

namespace emberline {
namespace {

/// Returns how many UTF-16 code units the character that starts with this UTF-8 byte takes, or 0
/// for a continuation byte.
std::uint32_t utf16_units(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  if ((byte & 0xC0) == 0x80) return 0;
  return byte >= 0xF0 ? 2 : 1;
}

template <class Open>
std::optional<std::string> read_text(const Open& open) try {
  const auto text = open_text(open(), {});
  std::string all;
  while (!text->at_end() && all.size() <= 2 * kLargestSource) {
    const std::string_view some = text->peek(1);
    all += some;
    text->skip(some.size());
  }
  return all;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

std::optional<std::string> read_source(const std::filesystem::path& path) {
  const auto stamp = stamp_of(path);
  if (!stamp || stamp->size > kLargestSource) return std::nullopt;
  // The files of /proc claim to be empty, and reading some of them never ends.
  if (stamp->size == 0) return "";
  return read_text([&] { return open_file(path); });
}

std::optional<std::string> decode_source(std::string bytes) {
  if (!has_byte_order_mark(bytes)) return bytes;
  return read_text([&] { return open_bytes(std::move(bytes)); });
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  std::size_t start = 0;
  // Searching for one byte is several times faster than searching for either of two.
  std::size_t feed = text.find('\n');
  std::size_t carriage_return = text.find('\r');
  for (std::size_t end = 0; (end = std::min(feed, carriage_return)) != npos;) {
    lines.push_back(text.substr(start, end - start));
    start = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
    if (feed < start) feed = text.find('\n', start);
    if (carriage_return < start) carriage_return = text.find('\r', start);
  }
  lines.push_back(text.substr(start));
  return lines;
}

std::size_t offset_of(std::string_view text, std::uint32_t line, std::uint32_t character) {
  const std::vector<std::string_view> lines = split_lines(text);
  if (line >= lines.size()) return text.size();
  std::size_t at = 0;
  for (std::uint32_t units = 0; at < lines[line].size(); ++at) {
    units += utf16_units(lines[line][at]);
    if (units > character) break;
  }
  return static_cast<std::size_t>(lines[line].data() - text.data()) + at;
}

std::uint32_t utf16_length(std::string_view text) {
  std::uint32_t units = 0;
  for (const char letter : text) units += utf16_units(letter);
  return units;
}

std::optional<FileStamp> stamp_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  const auto modified = std::filesystem::last_write_time(path, error);
  if (error) return std::nullopt;
  return FileStamp{std::chrono::time_point_cast<std::chrono::system_clock::duration>(
                       std::chrono::file_clock::to_sys(modified)),
                   size};
}

}  // namespace emberline
