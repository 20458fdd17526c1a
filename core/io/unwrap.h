#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/io/input.h"

// Removes the layers around a profile's own bytes: gzip, zstd, zip and Unicode encodings.
namespace emberline {

/// Returns the content of `stream` with up to four layers removed, each recognized by its first
/// bytes. A plain stream passes through unchanged. Each archive is decompressed on a thread of its
/// own, and reading throws if one expands to more than `limit` bytes.
std::unique_ptr<Input> unwrap(StreamPtr stream, std::uint64_t limit, const std::stop_token& stop);

/// Whether `head` starts with the header of a zip archive's entry.
bool is_zip(std::string_view head);
/// Returns the first file of a zip archive, ignoring folders and the metadata files of macOS. If
/// the archive has a second file, the stream reports that in `damage`, so that the user is told.
/// Throws if the archive is encrypted, has no file, or expands to more than `limit` bytes.
StreamPtr unzip(std::unique_ptr<Input> archive, std::uint64_t limit);
/// Calls `visit` with the content of each file in a zip archive whose path `is_wanted` accepts.
/// Throws if the archive is damaged or encrypted, or such a file is larger than `kMaxRecord`.
void read_zip_files(std::unique_ptr<Input> archive,
                    const std::function<bool(std::string_view path)>& is_wanted,
                    const std::function<void(std::string_view content)>& visit);

/// Inflates data that has no header, and is known to give `size` bytes. Throws if it does not.
std::string inflate_raw(std::string_view data, std::size_t size);

bool has_byte_order_mark(std::string_view head);
/// Converts `text` to UTF-8 without a byte-order mark. It must start with the mark of UTF-8, UTF-16
/// or UTF-32.
StreamPtr decode_text(std::unique_ptr<Input> text);
/// Applies `decode_text` if the stream starts with a byte-order mark, and otherwise changes
/// nothing.
std::unique_ptr<Input> open_text(StreamPtr stream, const std::stop_token& stop);

}  // namespace emberline
