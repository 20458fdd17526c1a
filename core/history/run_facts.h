#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/model/source_checksums.h"

namespace emberline {

/// What is known about the recording of one run. A comparison's `Metadata` mixes both runs, so this
/// is taken from the inputs before they are combined.
struct RunFacts {
  /// Names the run's inputs by their content. It is empty if one of them was standard input.
  std::string fingerprint;
  /// In seconds since the Unix epoch. If the inputs do not say, it is when their files were
  /// written.
  std::int64_t recorded_at = 0;
  std::vector<std::string> comments;
  SourceChecksums source_checksums;
};

}  // namespace emberline
