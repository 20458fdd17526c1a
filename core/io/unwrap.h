#pragma once
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/io/input.h"

namespace emberline {

bool is_zip(std::string_view head);
/// The first file of a zip archive, as a stream. More than `limit` bytes is an error; a second
/// file counts as damage, so that it is not passed over in silence.
SourcePtr unzip(std::unique_ptr<Input> archive, std::uint64_t limit);

bool has_byte_order_mark(std::string_view head);
/// Text that starts with a byte-order mark of UTF-8, UTF-16 or UTF-32, as UTF-8 without it.
SourcePtr decode_text(std::unique_ptr<Input> text);

}  // namespace emberline
