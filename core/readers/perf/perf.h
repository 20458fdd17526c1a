#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

/// Whether `head` looks like the output of `perf script`, with any choice of fields that includes
/// the address.
bool is_perf_script(std::string_view head);

/// Reads the output of `perf script`, holding one sample at a time. Each event becomes a metric in
/// which a sample weighs its period. The metric `samples` counts only the first event's samples.
/// Inlined frames share their caller's location. A damaged line is skipped with a warning, and so
/// is a last sample that appears to be cut short.
void read_perf_script(ReadContext& context);

}  // namespace emberline
