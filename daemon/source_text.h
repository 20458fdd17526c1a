#pragma once
#include "core/reports/listing.h"
#include "core/source/source_files.h"

namespace emberline {

/// Reads the local file that `files` has found for a recorded path. `files` must outlive it.
ReadSource source_reader(const SourceFiles& files);

}  // namespace emberline
