#pragma once
#include <stop_token>
#include <string>

#include "daemon/source/workspace.h"

namespace emberline {

/// The figures of one file, and what the user should know of them.
FileAnnotations annotate(const Annotated& from, const LineView& view, const TrackedFile& file);

void bind_annotation_methods(Workspace& workspace);

}  // namespace emberline
