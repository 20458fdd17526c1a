#pragma once
#include <string_view>

#include "core/readers/reader.h"

// The formats that hold a call graph. See `estimate_stacks` for what is exact.
namespace emberline {

bool is_callgrind(std::string_view head);
/// Reads Valgrind's format, as Xdebug and others write it too. The parts of a file add up.
void read_callgrind(ReadContext& context);

bool is_pstats(std::string_view head);
/// Reads what Python's `cProfile` and `profile` save. A function's cost lies on its first line.
void read_pstats(ReadContext& context);

}  // namespace emberline
