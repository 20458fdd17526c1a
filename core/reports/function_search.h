#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "core/reports/row.h"
#include "core/view/analysis.h"

namespace emberline {

/// Finds the rows with a cost that someone means by `name`, heaviest first. The first of these
/// rules that finds any is used, so `parse` is not also `parse_all`:
///
///  1. The whole name, as it is or as `printable` writes it.
///  2. The start of a name, if `name` ends in an ellipsis.
///  3. The end of a name, after a separator: `Index.add` for `com.example.Index.add`.
///  4. With `loosely`, any part of a name in any case.
std::vector<Row> find_functions(const Analysis& analysis, std::string_view name, bool loosely);

/// At the granularity `functions`, returns a sentence for each of the rows that has at least 1% of
/// the cost and merges several functions of one name.
std::vector<std::string> describe_namesakes(const Analysis& analysis);

}  // namespace emberline
