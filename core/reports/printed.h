#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/view/analysis.h"

// For reports that people read.
namespace emberline {

/// A value as pprof prints it, after `divideBy`. Without `unit` it is in the view's, and failing
/// that in the one that suits it.
std::string printed_value(const Analysis& analysis, std::int64_t value,
                          const std::string& unit = {});

/// The one unit for a whole table whose smallest figure that is not 0 is `smallest`.
std::string table_unit(const Analysis& analysis, std::int64_t smallest);

/// Each filter and transform that is on, as its option: `focus=main`.
std::vector<std::string> active_filters(const View& view);

}  // namespace emberline
