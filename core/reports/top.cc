#include "core/reports/top.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/limits.h"
#include "core/reports/rows.h"
#include "core/reports/time_split.h"

namespace emberline {
namespace {

struct Order {
  /// All the listed rows. Only the first `wanted` of them (see `order_of`) are sorted.
  std::vector<RowId> ids;
  std::size_t bytes() const { return bytes_of(ids); }
};

/// Returns the sort key of a cost and its tie-breaker. When sorting by text, all costs rank equal.
std::pair<std::int64_t, std::int64_t> rank(const Cost& cost, SortBy sort) {
  const std::int64_t self = std::abs(figure_of(cost.self));
  const std::int64_t total = std::abs(figure_of(cost.total));
  switch (sort) {
    case SortBy::self:
      return {self, total};
    case SortBy::total:
      return {total, self};
    case SortBy::self_before:
      return {cost.self.before, self};
    case SortBy::self_after:
      return {cost.self.after, self};
    case SortBy::total_before:
      return {cost.total.before, total};
    case SortBy::total_after:
      return {cost.total.after, total};
    default:
      return {};
  }
}

Order order_of(const Analysis& analysis, const RowCosts& costs, const TopOptions& options,
               std::size_t wanted) {
  const Rows& rows = analysis.rows();
  const bool searching = !options.search.text.empty();
  const auto matches = searching ? matching_rows(rows, options.search) : std::vector<bool>();
  const SortBy sort = options.sort;
  // Each id is stored with its rank, because looking ranks up would miss the cache in every
  // comparison.
  struct Ranked {
    std::pair<std::int64_t, std::int64_t> rank;
    RowId id;
  };
  std::vector<Ranked> listed;
  for (const RowId id : rows.all()) {
    if (is_listed(analysis.view(), costs[id]) && (!searching || matches[index_of(id)])) {
      append(listed, {rank(costs[id], sort), id});
    }
  }
  const auto comes_first = [&](const Ranked& left, const Ranked& right) {
    if (left.rank != right.rank) return left.rank > right.rank;
    const RowId a = left.id;
    const RowId b = right.id;
    if (sort == SortBy::file) {
      const StringPool& strings = rows.symbols().strings;
      if (rows.file(a) != rows.file(b)) return strings[rows.file(a)] < strings[rows.file(b)];
      if (rows.identity(a).line != rows.identity(b).line) {
        return rows.identity(a).line < rows.identity(b).line;
      }
    }
    return rows.prints_before(a, b);
  };
  const auto end = listed.begin() + static_cast<std::ptrdiff_t>(std::min(wanted, listed.size()));
  std::nth_element(listed.begin(), end, listed.end(), comes_first);
  std::sort(listed.begin(), end, comes_first);
  Order order;
  order.ids.reserve(listed.size());
  for (const Ranked& entry : listed) order.ids.push_back(entry.id);
  return order;
}

void add_time_splits(const Analysis& analysis, std::vector<Row>& rows) {
  const std::optional<TimeSplitter> splitter = TimeSplitter::of(analysis);
  if (!splitter) return;
  const auto first = row_costs(splitter->first);
  const auto second = row_costs(splitter->second);
  for (Row& row : rows) {
    const RowId id{row.row_id};
    row.time = splitter->split((*first)[id].total.value(), (*second)[id].total.value());
  }
}

}  // namespace

Top top(const Analysis& analysis, const TopOptions& options) {
  const auto costs = row_costs(analysis);
  const View& view = analysis.view();
  const std::size_t end = std::size_t{options.offset} + std::min(options.limit, kLongestPage);
  // Few users scroll far into a million rows, so a request for the first pages sorts only those.
  const bool is_near_top = !options.reverse && end <= kLongestPage;
  const std::string name = (is_near_top ? "head" : "order") +
                           std::to_string(index_of(options.sort)) +
                           (view.drop_negative ? "+" : "-") + (view.keep_unchanged ? "+" : "-") +
                           search_key(options.search);
  const auto order = analysis.cached<Order>(name, [&] {
    return order_of(analysis, *costs, options, is_near_top ? kLongestPage : SIZE_MAX);
  });

  const std::size_t count = order->ids.size();
  Top result{summarize(analysis), static_cast<std::uint32_t>(count)};
  for (std::size_t i = options.offset; i < std::min(count, end); ++i) {
    result.rows.push_back(
        row_of(analysis, *costs, order->ids[options.reverse ? count - 1 - i : i]));
  }
  add_time_splits(analysis, result.rows);
  return result;
}

}  // namespace emberline
