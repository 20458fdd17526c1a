#pragma once
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

/// A source file's text as an editor shows it: without a byte-order mark, and UTF-16 as UTF-8.
/// Nothing if it cannot be read, or is too large to be source.
std::optional<std::string> read_source(const std::filesystem::path& path);

/// The lines without their ends, which are LF, CR LF or CR. What follows the last end is a line
/// too, even if it is empty, as in an editor.
std::vector<std::string_view> split_lines(std::string_view text);

/// The offset of a position as LSP gives it: from 0, and in UTF-16 units. One that lies past the
/// end of its line, or of the text, is at that end.
std::size_t offset_of(std::string_view text, std::uint32_t line, std::uint32_t character);
std::uint32_t utf16_length(std::string_view text);

/// What tells one version of a file from the next without reading it.
struct FileStamp {
  std::chrono::system_clock::time_point modified;
  std::uintmax_t size = 0;

  bool operator==(const FileStamp&) const = default;
};
/// Nothing if there is no such file.
std::optional<FileStamp> stamp_of(const std::filesystem::path& path);

}  // namespace emberline
