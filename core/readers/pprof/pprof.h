#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

/// The format has no magic number, so this checks that the first records are well formed.
bool is_pprof(std::string_view head);

/// Reads pprof's protobuf format with its fields in any order, holding one batch of samples at a
/// time. A sample that is malformed or names an unknown location is skipped.
void read_pprof(ReadContext& context);

}  // namespace emberline
