#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/string_pool.h"
#include "core/reports/row.h"
#include "core/reports/selection.h"

namespace emberline {

class Analysis;

struct LineCost : Costs {
  std::int32_t line = 0;
};

/// The cost of each line of one source file, in order, where `files` are the recorded paths that
/// name it. A sample counts once for a line. Line 0 is left out. With a `context`, only the
/// samples that pass through that box count.
std::vector<LineCost> line_costs(const Analysis& analysis, std::span<const StringId> files,
                                 const Selection& context = {});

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
