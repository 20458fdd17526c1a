#pragma once
#include <string_view>

#include "core/readers/reader.h"

// The formats that pprof read before it had its protobuf format; docs/pprof-legacy.md lists them.
// Like pprof, these readers set `drop_frames` so that the profiler's own frames are removed.
namespace emberline {

bool is_gperftools_cpu(std::string_view head);

/// Reads gperftools' binary CPU profile, in either word size and byte order, or its Java variant.
/// Holds all records in memory, because the signal handler's frames are found by comparing them.
void read_gperftools_cpu(ReadContext& context);

bool is_legacy_text(std::string_view head);

/// Reads heap, count, contention and thread profiles as gperftools, Go (with `debug=1`) and Java
/// write them, holding one record at a time. Go's comments provide names, lines and labels. A
/// damaged record is skipped with a warning.
void read_legacy_text(ReadContext& context);

}  // namespace emberline
