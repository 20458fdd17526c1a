#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

bool is_perf_script(std::string_view head);

/// Reads the text of `perf script`, holding one sample at a time. Each event is a metric, weighed
/// by period; `samples` counts those of the first event. Inlined frames share their caller's
/// location.
void read_perf_script(ReadContext& context);

}  // namespace emberline
