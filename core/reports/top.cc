#include "core/reports/top.h"

#include <algorithm>
#include <cstdlib>

#include "core/base/limits.h"
#include "core/reports/rows.h"

namespace emberline {
namespace {

struct Order {
  std::vector<RowId> ids;
  std::size_t bytes() const { return bytes_of(ids); }
};

/// What a cost sorts by, largest first.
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

Order order_of(const Analysis& analysis, const RowCosts& costs, const TopOptions& options) {
  const Rows& rows = analysis.rows();
  const bool searching = !options.search.text.empty();
  const auto matches = searching ? matching_rows(rows, options.search) : std::vector<bool>();
  Order order;
  for (const RowId id : rows.all()) {
    if (is_listed(analysis.view(), costs[id]) && (!searching || matches[row(id)])) {
      order.ids.push_back(id);
    }
  }
  const SortBy sort = options.sort;
  std::ranges::sort(order.ids, [&](RowId a, RowId b) {
    const auto left = rank(costs[a], sort);
    const auto right = rank(costs[b], sort);
    if (left != right) return left > right;
    if (sort == SortBy::file) {
      const StringPool& strings = rows.symbols().strings;
      if (rows.file(a) != rows.file(b)) return strings[rows.file(a)] < strings[rows.file(b)];
      if (rows.identity(a).line != rows.identity(b).line) {
        return rows.identity(a).line < rows.identity(b).line;
      }
    }
    return rows.prints_before(a, b);
  });
  return order;
}

}  // namespace

Top top(const Analysis& analysis, const TopOptions& options) {
  const auto costs = row_costs(analysis);
  const View& view = analysis.view();
  const std::string name = "order" + std::to_string(row(options.sort)) +
                           (view.drop_negative ? "+" : "-") + (view.keep_unchanged ? "+" : "-") +
                           search_key(options.search);
  const auto order =
      analysis.cached<Order>(name, [&] { return order_of(analysis, *costs, options); });

  const std::size_t count = order->ids.size();
  Top result{summarize(analysis), static_cast<std::uint32_t>(count)};
  const std::size_t last =
      std::min(count, std::size_t{options.offset} + std::min(options.limit, kLongestPage));
  for (std::size_t i = options.offset; i < last; ++i) {
    result.rows.push_back(
        row_of(analysis, *costs, order->ids[options.reverse ? count - 1 - i : i]));
  }
  return result;
}

}  // namespace emberline
