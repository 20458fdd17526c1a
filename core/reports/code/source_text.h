#pragma once
#include "core/locate/source_files.h"
#include "core/reports/code/listing.h"

namespace emberline {

/// Reads the local file that `files` has found for a recorded path. `files` must outlive it.
ReadSource source_reader(const SourceFiles& files);

}  // namespace emberline
