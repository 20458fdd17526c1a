#pragma once
#include <optional>

#include "core/load/load.h"
#include "daemon/record/session.h"

namespace emberline::record {

/// Joins the profiles that a run has left into one, in which each sample has the label `process`
/// and, if its profiler knows it, `thread`. What is wrong with them is added to the session's
/// notes. The result is absent if there are none. `request` has all but the `sources`.
std::optional<Profile> gather_parts(Session& session, std::string_view runtime,
                                    LoadRequest request);

}  // namespace emberline::record
