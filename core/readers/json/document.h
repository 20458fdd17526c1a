#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

/// Whether `head` has a JSON object, or an array of objects, at its start or after lines of log
/// output. The document need not be a profile.
bool is_json(std::string_view head);

/// Reads V8's CPU and heap profiles, Chrome traces, and the JSON of speedscope, the Firefox
/// Profiler and PerfView. It makes one pass, and accepts keys in any order. If the text is cut
/// short or damaged, what came before is used, with a warning.
void read_json(ReadContext& context);

}  // namespace emberline
