#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

/// Whether a JSON object, or an array of objects, starts the text or follows the lines of a log.
bool is_json(std::string_view head);

/// Reads V8's CPU and heap profiles, Chrome traces, and the JSON of speedscope, the Firefox
/// Profiler and PerfView, in one pass and with their keys in any order.
void read_json(ReadContext& context);

}  // namespace emberline
