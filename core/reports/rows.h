#pragma once
#include <memory>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/top.h"
#include "core/view/analysis.h"
#include "core/view/costs.h"

// From the engine's ids and weights to what reports hand out.
namespace emberline {

Place place_of(const Rows& rows, RowId id);

/// pprof's figure for a weight: its signed value, and under `mean` that over its count.
std::int64_t figure_of(const Weight& weight);
/// With both sides if the analysis has them.
Costs costs_of(const Analysis& analysis, const Cost& cost);

/// Self and total of every row of an analysis.
struct RowCosts {
  std::vector<Cost> costs;
  std::vector<Inlining> inlined;

  const Cost& operator[](RowId id) const { return costs[index_of(id)]; }
  std::size_t bytes() const { return bytes_of(costs) + bytes_of(inlined); }
};

std::shared_ptr<const RowCosts> row_costs(const Analysis& analysis);
Row row_of(const Analysis& analysis, const RowCosts& costs, RowId id);

/// Whether tables show it: pprof leaves out what is 0, and under `dropNegative` what is negative.
bool is_listed(const View& view, const Cost& cost);

/// Which rows fit a search, by name or file. A bad regex is an error for the field `search.text`.
std::vector<bool> matching_rows(const Rows& rows, const Search& search);
/// For a cache's key.
std::string search_key(const Search& search);

}  // namespace emberline
