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

/// A line of a source file, as the profile recorded it.
struct SourceLine {
  /// The recorded path, or empty if the profile has none.
  StringId file{};
  /// Counts from 1. It is 0 if the profile has no line.
  std::int32_t line = 0;
};

/// Returns the line of the selected box with the largest self cost, with ties broken by total cost.
/// For the root box of a pivot, all of the function's call paths count. If the profile has no lines
/// for the function, the result is where the function starts. For the root of all stacks it is
/// empty.
SourceLine hottest_line(const Analysis& analysis, const Selection& selection);

}  // namespace emberline
