#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

/// Whether `head` starts with well-formed fields of a pprof profile. The format has no magic
/// number.
bool is_pprof(std::string_view head);

/// Reads pprof's protobuf format, with its fields in any order. Samples are decoded as they stream
/// in, on a second thread, so the file is never held whole. A sample that is malformed or names an
/// unknown location is skipped with a warning. A file that is cut short can be used only if all the
/// tables that its samples need came before the cut.
void read_pprof(ReadContext& context);

}  // namespace emberline
