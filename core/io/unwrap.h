#pragma once
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/io/input.h"

namespace emberline {

/// What is inside any archives and text encodings around `stream`. An archive may inflate to
/// `limit` bytes.
std::unique_ptr<Input> unwrap(StreamPtr stream, std::uint64_t limit, const std::stop_token& stop);

bool is_zip(std::string_view head);
/// The first file of a zip archive, as a stream. More than `limit` bytes is an error; a second
/// file counts as damage, so that it is not passed over in silence.
StreamPtr unzip(std::unique_ptr<Input> archive, std::uint64_t limit);

bool has_byte_order_mark(std::string_view head);
/// Text that starts with a byte-order mark of UTF-8, UTF-16 or UTF-32, as UTF-8 without it.
StreamPtr decode_text(std::unique_ptr<Input> text);
/// Any text, decoded if it has such a mark.
std::unique_ptr<Input> open_text(StreamPtr stream, const std::stop_token& stop);

}  // namespace emberline
