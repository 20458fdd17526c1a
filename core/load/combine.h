#pragma once
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/warnings.h"
#include "core/load/load.h"
#include "core/model/memory_claim.h"

namespace emberline {

struct NamedProfile {
  /// For messages.
  std::string name;
  Profile profile;
  MemoryClaim memory;
};

/// Merges `sources`, and compares them with `base` unless that is empty, with pprof's numbers.
/// Metrics that not every input has are left out; inputs with nothing in common are an error.
Profile combine(std::vector<NamedProfile> sources, std::vector<NamedProfile> base,
                const LoadRequest& request, Warnings& warnings, const std::stop_token& stop);

}  // namespace emberline
