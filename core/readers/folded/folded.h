#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

/// Whether enough lines of `head` are a stack and a number. If no line has a `;`, most must look
/// like a function's name. This is the loosest test of all, so try it last.
bool is_folded(std::string_view head);

/// Reads folded stacks, holding one line at a time. A damaged line is skipped with a warning, and a
/// file of mostly such lines is refused. If every stack in the file's head has two counts, the
/// result is a comparison of before and after.
void read_folded(ReadContext& context);

/// Whether a line of folded stacks that starts with `text` would be taken for a comment. A space
/// before it prevents that, and is no part of the first frame's name.
bool starts_folded_comment(std::string_view text);

/// Whether `head` has the header of Austin's text, or starts with one of its samples.
bool is_austin(std::string_view head);

/// Reads Austin's text: folded stacks whose values are times or sizes, as its header says.
void read_austin(ReadContext& context);

}  // namespace emberline
