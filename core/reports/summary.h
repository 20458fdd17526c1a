#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace emberline {

class Analysis;

/// What every report of a view starts with.
struct Summary {
  std::string metric;
  std::string unit;
  /// Values count 1/scale of the unit.
  std::int64_t scale = 1;
  /// The base of percentages, as pprof defines it.
  std::int64_t total = 0;
  /// The share of the profile's weight that the filters keep, from 0 to 1.
  double kept = 1;
  /// Whether costs have a before and an after: a comparison, or a profile with negative samples.
  bool comparison = false;
  std::vector<std::string> warnings;
};

Summary summarize(const Analysis& analysis);

}  // namespace emberline
