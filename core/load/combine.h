#pragma once
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/warnings.h"
#include "core/load/load.h"
#include "core/model/memory_claim.h"

namespace emberline {

/// A profile on its way through a load, with its share of the load's memory limit.
struct NamedProfile {
  /// The input's file name, for messages.
  std::string name;
  Profile profile;
  MemoryClaim memory;
};

/// Merges `inputs` into one profile and, unless `base` is empty, compares that with the merged
/// `base`. The values equal those that pprof computes, except that with `LoadOptions::as_runs` each
/// side is the mean of its inputs. `inputs` must not be empty.
///
/// A single input without a baseline is returned unchanged. Otherwise samples with equal stacks and
/// labels are summed, so samples lose their times. Metrics that some input lacks are left out.
/// Throws if no metric is left, or if a sum overflows.
Profile combine(std::vector<NamedProfile> inputs, std::vector<NamedProfile> base,
                const LoadRequest& request, Warnings& warnings, const std::stop_token& stop);

/// Joins the profiles that the processes and threads of one run wrote. Unlike `combine`, it keeps
/// each sample with its time, and a metric that some part lacks is 0 there.
Profile join_parts(std::vector<NamedProfile> parts, const Limits& limits, Warnings& warnings,
                   const std::stop_token& stop);

}  // namespace emberline
