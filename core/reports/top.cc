#include "core/reports/top.h"

#include <algorithm>

#include "core/reports/rows.h"

namespace emberline {
namespace {

constexpr std::uint32_t kLongestPage = 10'000;

struct Order {
  std::vector<RowId> ids;
  std::size_t bytes() const { return bytes_of(ids); }
};

std::int64_t side(const Cost& cost, SortBy sort) {
  switch (sort) {
    case SortBy::self_before:
      return cost.self.before;
    case SortBy::self_after:
      return cost.self.after;
    case SortBy::total_before:
      return cost.total.before;
    default:
      return cost.total.after;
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
    if (sort == SortBy::self || sort == SortBy::total) {
      return ranks_before(rows, costs, sort == SortBy::total, a, b);
    }
    if (sort == SortBy::file) {
      const StringPool& strings = rows.symbols().strings;
      if (rows.file(a) != rows.file(b)) return strings[rows.file(a)] < strings[rows.file(b)];
      if (rows.identity(a).line != rows.identity(b).line) {
        return rows.identity(a).line < rows.identity(b).line;
      }
    } else if (sort != SortBy::name && side(costs[a], sort) != side(costs[b], sort)) {
      return side(costs[a], sort) > side(costs[b], sort);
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
