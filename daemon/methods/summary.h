#pragma once
#include "daemon/briefs/briefs.h"
#include "daemon/state/snapshot.h"

namespace emberline {

/// For a brief of an open profile. The source that it shows is that of `workspace` and of
/// libraries.
BriefContext brief_context(const Snapshot& from, const Analysis& analysis,
                           const std::vector<std::filesystem::path>& workspace);

}  // namespace emberline
