#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

bool is_jfr(std::string_view head);

/// Reads the CPU, wall-clock and allocation samples of a Java Flight Recorder file, from the JDK or
/// from async-profiler. It holds one chunk at a time.
void read_jfr(ReadContext& context);

}  // namespace emberline
