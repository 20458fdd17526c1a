#pragma once
#include <vector>

#include "core/base/warnings.h"
#include "core/load/combine.h"

namespace emberline {

/// Gives all inputs the same metrics, in the first one's order and the finest unit among them.
void reconcile(std::vector<NamedProfile>& inputs, Warnings& warnings);

/// Scales each metric of `source` so that it sums to what it does in `base`.
void normalize(NamedProfile& source, const Profile& base, Warnings& warnings);

}  // namespace emberline
