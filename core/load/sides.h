#pragma once
#include <span>

#include "core/load/combine.h"

namespace emberline {

/// Scales the runs of a comparison so that each side's sum is its mean, and normalizes them if the
/// options ask for that. The runs must have been reconciled. The result has no `repeats` yet.
///
/// Means are exact. With three runs against two, the metrics' scale is multiplied by 6, the values
/// of the three by 2, and those of the two by 3.
ComparedInputs weigh_sides(std::span<NamedProfile> after, std::span<NamedProfile> before,
                           const LoadOptions& options, Warnings& warnings);

}  // namespace emberline
