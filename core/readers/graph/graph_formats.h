#pragma once
#include <string_view>

#include "core/readers/reader.h"

// The formats that record a call graph and no stacks. Their stacks are estimated; see
// `estimate_stacks` for which figures are exact.
namespace emberline {

bool is_callgrind(std::string_view head);
/// Reads the callgrind format, which Valgrind, Xdebug and others write. Each event becomes a
/// metric. If the file has several parts (dumps), their costs are summed.
void read_callgrind(ReadContext& context);

bool is_pstats(std::string_view head);
/// Reads the files that Python's profilers and yappi save. Only those of `profiling.sampling` have
/// costs for lines. In the others, a function's cost is put on the line where it starts.
void read_pstats(ReadContext& context);

}  // namespace emberline
