#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

/// The weakest test of all: enough lines end in a number.
bool is_folded(std::string_view head);

/// Reads folded stacks (`main;parse;lex 12`, root first), holding one line at a time. If every
/// line at the start ends in two numbers, the file is a comparison of before and after.
void read_folded(ReadContext& context);

}  // namespace emberline
