#pragma once
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

/// A larger file is not taken for source code.
inline constexpr std::uintmax_t kLargestSource = std::uintmax_t{32} << 20;

/// Returns a source file's text as an editor shows it: without a byte-order mark, and converted to
/// UTF-8 if the mark says UTF-16 or UTF-32. Other text is returned unchanged and may not be valid
/// UTF-8. Returns nothing if the file cannot be read or is larger than 32 MiB.
std::optional<std::string> read_source(const std::filesystem::path& path);
/// The same for a file's bytes.
std::optional<std::string> decode_source(std::string bytes);

/// Splits `text` at LF, CR LF and CR, and drops the line endings. As in an editor, what follows the
/// last line ending is a line even if it is empty, so the result always has at least one line.
std::vector<std::string_view> split_lines(std::string_view text);

/// Converts an LSP position to a byte offset in the UTF-8 `text`. `line` and `character` count from
/// 0, the latter in UTF-16 code units. A position past the end of its line or of the text is
/// clamped to that end. Each call scans the whole text.
std::size_t offset_of(std::string_view text, std::uint32_t line, std::uint32_t character);
/// Returns the length of UTF-8 `text` in UTF-16 code units, in which LSP counts columns.
std::uint32_t utf16_length(std::string_view text);

/// A file's modification time and size, which show that it has changed without reading it.
struct FileStamp {
  std::chrono::system_clock::time_point modified;
  std::uintmax_t size = 0;

  bool operator==(const FileStamp&) const = default;
};
/// Returns nothing if `path` is not a regular file or cannot be examined.
std::optional<FileStamp> stamp_of(const std::filesystem::path& path);

}  // namespace emberline
