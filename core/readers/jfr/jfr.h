#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

bool is_jfr(std::string_view head);

/// Reads the CPU, wall-clock and allocation samples of a Java Flight Recorder file, written by the
/// JDK or by async-profiler. Holds one chunk of the file in memory at a time. If a chunk is
/// damaged, the samples before it are kept, with a warning. `jfr::Doubts` gives the other
/// warnings.
void read_jfr(ReadContext& context);

}  // namespace emberline
