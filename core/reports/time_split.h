#pragma once
#include <cstdint>
#include <optional>

#include "core/reports/row.h"
#include "core/view/analysis.h"

namespace emberline {

/// Tells running from waiting, in a profile that has two of wall time, CPU time and time off the
/// CPU. A report looks its cost up in both analyses, and gives the two figures to `split`.
class TimeSplitter {
 public:
  /// Returns nothing unless the view's metric is one of the three and its costs are plain sums, so
  /// not for a comparison or for means.
  static std::optional<TimeSplitter> of(const Analysis& analysis);

  /// Wall time if the profile has it, and otherwise CPU time.
  Analysis first;
  /// Time off the CPU if the profile has it, and otherwise CPU time.
  Analysis second;

  /// Wall time and CPU time may come from different samples, so neither part is let above the wall
  /// time.
  TimeSplit split(std::int64_t in_first, std::int64_t in_second) const;
};

}  // namespace emberline
