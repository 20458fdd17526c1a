#pragma once
#include <optional>
#include <string>

#include "core/view/analysis.h"
#include "daemon/record/profilers.h"

// Says how a run went.
namespace emberline::record {

/// How the program ended, and how long it ran. The notes are left to the caller.
Recording outcome_of(const ProfiledRun& run);

/// Sentences for a profile that misses much of its run, and so could mislead. `analysis` has the
/// samples that are kept.
Words coverage_notes(const ProfiledRun& run, const Recording& outcome, const Analysis& analysis);

/// The message for a run that left no samples. `fault` says what is wrong with the profiler's file,
/// if there is one.
std::string why_no_samples(const Recording& outcome, const std::string& fault);

}  // namespace emberline::record
