#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/view/verdict.h"

namespace emberline {

class Analysis;

/// What a comparison says of all that the view's filters keep.
struct WholeChange : Change {
  /// How many runs each side is the mean of.
  std::uint32_t runs_before = 1;
  std::uint32_t runs_after = 1;
  /// Whether the metric has true sample counts. Without them, sampling noise is not known.
  bool has_counts = false;
  /// Says what changed, by how much, and how sure that is.
  std::string sentence;
  /// Says what the verdicts allow for.
  std::string method;
};

/// The fields that every report of a view shares. They say how to read the report's numbers.
struct Summary {
  /// Set if the view has verdicts; see `Analysis::noise`.
  std::optional<WholeChange> whole;
  std::string metric;
  std::string unit;
  /// Divide a value by this to get it in `unit`. It is above 1 for fractional weights and for means
  /// of runs.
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
