#pragma once
#include <vector>

#include "core/base/warnings.h"
#include "core/load/combine.h"

namespace emberline {

/// Makes the inputs' values comparable. All get the same metrics, in the first input's order, and
/// each metric is converted to the finest unit that any input uses for it. A metric that some input
/// lacks is removed, with a warning.
///
/// Throws if no metric is common to all, if units cannot be converted, or if the inputs were
/// sampled on different quantities (their period types differ).
void reconcile(std::vector<NamedProfile>& inputs, Warnings& warnings);

/// Gives each input the metrics that only others have, with the value 0 in every sample.
void add_missing_metrics(std::vector<NamedProfile>& inputs);

/// Multiplies each metric by its ratio. As in pprof, a sample that is 0 in every scaled metric is
/// dropped, even if it has a value in another metric. Here that means setting all its values to 0.
void rescale(NamedProfile& input, const std::vector<double>& ratios, Warnings& warnings);

}  // namespace emberline
