#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace emberline {

class Analysis;

/// The fields that every report of a view shares. They say how to read the report's numbers.
struct Summary {
  std::string metric;
  std::string unit;
  /// Divide a value by this to get it in `unit`. It is above 1 only for fractional weights.
  std::int64_t scale = 1;
  /// The value that counts as 100%, as pprof defines it.
  std::int64_t total = 0;
  /// The share of the profile's weight that the filters keep, from 0 to 1.
  double kept = 1;
  /// Whether costs have a before and an after. This is also true of a profile with negative
  /// samples.
  bool comparison = false;
  std::vector<std::string> warnings;
};

Summary summarize(const Analysis& analysis);

}  // namespace emberline
