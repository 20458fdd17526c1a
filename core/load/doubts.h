#pragma once
#include "core/base/warnings.h"
#include "core/model/profile.h"

namespace emberline {

/// Warns if one input has more CPU time than its duration allows, as when samples are in it twice
/// or it states a wrong period. A thread with an id can use one core. Without ids the limit is the
/// cores of a very large machine, since no format says how many there were.
void doubt_cpu_time(const Profile& profile, Warnings& warnings);

}  // namespace emberline
