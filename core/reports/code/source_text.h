#pragma once
#include "core/locate/source_files.h"
#include "core/reports/code/listing.h"

namespace emberline {

/// Returns a function that reads from disk the local file that `files` found for a recorded path.
/// Invalid UTF-8 is repaired. `files` must outlive the function.
ReadSource source_reader(const SourceFiles& files);

}  // namespace emberline
