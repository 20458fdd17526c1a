#pragma once
#include <profile.pb.h>

#include "core/readers/reader.h"

namespace emberline::pprof {

/// Takes what `write_recording` added to pprof's format, and warns of a run that went wrong. Call
/// it after the metrics have been added.
void read_recording(const pb::Recording& recorded, ReadContext& context);

}  // namespace emberline::pprof
