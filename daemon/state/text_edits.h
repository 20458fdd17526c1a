#pragma once
#include <span>
#include <string>
#include <string_view>

#include "protocol/editor_methods.h"

namespace emberline {

/// Applies the edits of a `didChange` one after the other, each to the result of those before it.
/// A position past the end of its line, or of the text, is at that end.
///
/// A formatter can send thousands of edits at once. The text is scanned once, and each edit then
/// takes time in proportion to the square root of the text's size.
std::string apply_edits(std::string_view text, std::span<const ContentChange> edits);

}  // namespace emberline
