#pragma once
#include <cstdint>
#include <set>
#include <string_view>

#include "core/history/placed_file.h"
#include "core/reports/code/line_view.h"

namespace emberline {

/// In a comparison where the baseline's own text is not known for sure, returns the lines of the
/// functions whose cost seems to have jumped from some lines to others. A loss on one such line and
/// a gain on another may be one statement that moved.
std::set<std::int32_t> lines_that_may_have_moved(const LineView& view, const PlacedFile& file);

inline constexpr std::string_view kMayHaveMoved =
    "The code seems to differ between the two runs: a loss and a gain marked ≈ may be one line "
    "that moved.";

}  // namespace emberline
