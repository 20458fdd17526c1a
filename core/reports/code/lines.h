#pragma once
#include <cstdint>

#include "core/model/string_pool.h"
#include "core/reports/row.h"
#include "core/reports/selection.h"

namespace emberline {

class Analysis;

struct LineCost : Costs {
  std::int32_t line = 0;
};

struct SourceLine {
  /// Empty if the profile does not say.
  StringId file{};
  /// 0 if the profile does not say.
  std::int32_t line = 0;
};

/// Where a box's function spends most, by self cost and failing that by total; for the root of a
/// pivot, over all of the function's call paths. Without lines it is where the function starts.
SourceLine hottest_line(const Analysis& analysis, const Selection& selection);

}  // namespace emberline
