#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

/// Whether `head` looks like the output of `perf script`, with any choice of fields that includes
/// the address.
bool is_perf_script(std::string_view head);

/// Reads the output of `perf script`, holding one sample at a time; events.h says what its metrics
/// are. Inlined frames share their caller's location. A damaged line is skipped with a warning, and
/// so is a last sample that appears to be cut short. A file of mostly damaged lines is refused.
void read_perf_script(ReadContext& context);

}  // namespace emberline
