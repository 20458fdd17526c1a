#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/view/analysis.h"

// Values and options as pprof prints them, for reports that people read.
namespace emberline {

/// A value after the view's division. It is printed in `unit`, or else in the view's unit, or else
/// in the unit that suits its size.
std::string printed_value(const Analysis& analysis, std::int64_t value,
                          const std::string& unit = {});

/// The unit for all figures of a table. `smallest` is the table's smallest figure above 0.
std::string table_unit(const Analysis& analysis, std::int64_t smallest);

/// Each filter and transform that is on, as its option: `focus=main`.
std::vector<std::string> active_filters(const View& view);

}  // namespace emberline
