#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

/// Whether enough lines of `head` end in a number. Many texts pass this test, so try it last.
bool is_folded(std::string_view head);

/// Reads folded stacks, holding one line at a time. A damaged line is skipped with a warning. If
/// every stack in the file's head has two counts, the result is a comparison of before and after.
void read_folded(ReadContext& context);

}  // namespace emberline
