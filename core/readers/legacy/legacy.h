#pragma once
#include <string_view>

#include "core/readers/reader.h"

// The formats that pprof read before its protobuf one. Each gets the `drop_frames` that pprof
// implies for it.
namespace emberline {

bool is_gperftools_cpu(std::string_view head);

/// Reads gperftools' binary CPU profile, of any word size and byte order, or its Java variant.
/// It holds all records until the end, since finding the signal handler's frames takes them all.
void read_gperftools_cpu(ReadContext& context);

bool is_legacy_text(std::string_view head);

/// Reads heap, count, contention and thread profiles as gperftools, Go (`debug=1`) and Java write
/// them, a line at a time. Go's comments give names, lines and labels. A damaged record is skipped.
void read_legacy_text(ReadContext& context);

}  // namespace emberline
