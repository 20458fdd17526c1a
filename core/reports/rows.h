#pragma once
#include <memory>
#include <vector>

#include "core/reports/row.h"
#include "core/reports/top.h"
#include "core/view/analysis.h"
#include "core/view/call_tree.h"
#include "core/view/costs.h"

// Converts the engine's row ids and weights to the plain structs that reports return.
namespace emberline {

Place place_of(const Analysis& analysis, RowId id);

/// Returns the number that pprof shows for a weight: its signed value, divided by its count if the
/// view asks for means.
std::int64_t figure_of(const Weight& weight);
/// In a comparison this also sets `before`, `after` and `judged`. If the profile has `Repeat`s, the
/// last is left out unless `repeats` has their costs.
Costs costs_of(const Analysis& analysis, const Cost& cost, const RepeatCosts& repeats = {});
/// The widths in each `Repeat` of the samples of these members of a call tree.
std::vector<std::int64_t> repeat_widths(const Analysis& analysis,
                                        std::span<const CallTree::Member> members);

/// The self and total cost of every row of an analysis, indexed by `RowId`.
struct RowCosts {
  std::vector<Cost> costs;
  RepeatTable repeats;
  std::vector<Inlining> inlined;

  const Cost& operator[](RowId id) const { return costs[index_of(id)]; }
  std::size_t bytes() const { return bytes_of(costs) + repeats.bytes() + bytes_of(inlined); }
};

/// Takes one pass over the frame tree, and caches the result.
std::shared_ptr<const RowCosts> row_costs(const Analysis& analysis);
Row row_of(const Analysis& analysis, const RowCosts& costs, RowId id);

/// Whether tables show a row with this cost. Like pprof, they leave out rows whose self and total
/// are both 0 (but see `View::keep_unchanged`), and negative rows under `View::drop_negative`.
bool is_listed(const View& view, const Cost& cost);

/// Marks, by `RowId`, the rows whose name or file matches a search. Throws on a bad regex.
std::vector<bool> matching_rows(const Rows& rows, const Search& search);
/// Encodes a search as the last part of a cache key.
std::string search_key(const Search& search);

}  // namespace emberline
