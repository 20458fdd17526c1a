#include "core/reports/graph.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include "core/base/error.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/reports/call_graph.h"

namespace emberline {
namespace {

using Edge = CallGraph::Edge;

/// For each node, the edges that start or end there.
using EdgeLists = std::vector<std::vector<const Edge*>>;

/// Returns `fraction` of the sum of the listed rows' self costs. `field` names the option in
/// errors.
std::int64_t cutoff(const Analysis& analysis, double fraction, const std::string& field) {
  if (fraction < 0 || fraction > 1)
    throw bad_field(field, "a fraction to trim by must be from 0 to 1");
  const auto costs = row_costs(analysis);
  std::int64_t sum = 0;
  for (const RowId id : analysis.rows().all()) {
    if (is_listed(analysis.view(), (*costs)[id])) sum += (*costs)[id].self.value();
  }
  return static_cast<std::int64_t>(std::min(std::abs(static_cast<double>(sum)) * fraction, 9e18));
}

/// Measures, in bits, how evenly a node's cost is spread over `self` and its incoming or outgoing
/// `edges`. It is 0 for a node that passes everything along one edge, and 1 if there are no edges.
double entropy(const std::vector<const Edge*>& edges, std::int64_t self) {
  if (edges.empty()) return 1;
  auto whole = static_cast<double>(self);
  for (const Edge* edge : edges) whole += std::max(0.0, static_cast<double>(edge->weight.value()));
  const auto bits = [&](std::int64_t part) {
    const double share = std::abs(static_cast<double>(part)) / whole;
    return whole > 0 && share > 0 ? -share * std::log2(share) : 0;
  };
  double sum = self > 0 ? bits(self) : 0;
  for (const Edge* edge : edges) sum += bits(edge->weight.value());
  return sum;
}

/// Trims a call graph in pprof's three steps: it drops the nodes under the cutoff, then all but the
/// `node_count` highest ranked, and then the edges under the cutoff.
class Trimmer {
 public:
  /// With `for_drawing`, the ranking prefers nodes where cost branches, and redundant residual
  /// edges are dropped. If `wanted` is given, only those rows and their edges are listed.
  Trimmer(const Analysis& analysis, GraphOptions options, bool for_drawing,
          const std::function<bool(RowId)>& wanted = {})
      : analysis_(analysis),
        options_(options.trim ? options
                              : GraphOptions{{0, 0, 0, false, options.cum}, options.call_tree}),
        for_drawing_(for_drawing),
        trimmed_{.node_cutoff = cutoff(analysis, options_.node_fraction, "nodeFraction"),
                 .edge_cutoff = cutoff(analysis, options_.edge_fraction, "edgeFraction")},
        graph_(options.call_tree ? CallGraph::of_paths(analysis, trimmed_.node_cutoff)
                                 : CallGraph::of_rows(analysis)) {
    drop_light_nodes();
    if (wanted) narrow(wanted);
    const bool has_too_many = options_.node_count > 0 && order_.size() > options_.node_count;
    if (for_drawing_ || !has_too_many) edges_ = graph_.edges();
    rank();
    if (has_too_many) {
      order_.resize(options_.node_count);
      remove_unlisted();
      edges_ = graph_.edges();
      rank();
    }
    trimmed_.dropped_edges =
        static_cast<std::uint32_t>(std::erase_if(edges_, [&](const Edge& edge) {
          // pprof trims the edges into the nodes that it lists.
          return std::abs(edge.weight.value()) < trimmed_.edge_cutoff &&
                 is_listed(analysis.view(), graph_.nodes[edge.to].cost);
        }));
    if (for_drawing_) {
      std::ranges::sort(edges_, [&](const Edge& a, const Edge& b) { return heavier(a, b); });
      drop_redundant_edges();
    }
    for (const std::uint32_t id : order_) trimmed_.shown += figure_of(graph_.nodes[id].cost.self);
  }

  Graph graph() const {
    Graph result{summarize(analysis_), trimmed_};
    const std::vector<std::uint32_t> index = ranks();
    for (const std::uint32_t id : order_) result.nodes.push_back(row_at(id));
    for (const Edge& edge : edges_) {
      if (index[edge.from] == kAbsent || index[edge.to] == kAbsent) continue;
      result.edges.push_back(
          {index[edge.from], index[edge.to], figure_of(edge.weight), edge.inlined, edge.residual});
    }
    return result;
  }

  CallTable table() const {
    CallTable result{summarize(analysis_), trimmed_};
    const std::vector<std::uint32_t> index = ranks();
    // Nodes are read in their own order and not by rank, which would miss the cache for each.
    result.rows.resize(order_.size());
    for (std::uint32_t id = 0; id < index.size(); ++id) {
      if (index[id] != kAbsent) result.rows[index[id]] = {row_at(id)};
    }
    add_neighbours(result, index, &Edge::to, &Edge::from, &Calls::callers);
    add_neighbours(result, index, &Edge::from, &Edge::to, &Calls::callees);
    return result;
  }

 private:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  /// Each node's index in `order_`, or `kAbsent`.
  std::vector<std::uint32_t> ranks() const {
    std::vector<std::uint32_t> index(graph_.nodes.size(), kAbsent);
    for (std::uint32_t at = 0; at < order_.size(); ++at) index[order_[at]] = at;
    return index;
  }

  /// Fills the `list` of each row, from the edges that have the row at their `own` end.
  void add_neighbours(CallTable& table, const std::vector<std::uint32_t>& index,
                      std::uint32_t Edge::* own, std::uint32_t Edge::* other,
                      std::vector<Neighbour> Calls::* list) const {
    EdgeLists all = lists(own);
    for (std::uint32_t id = 0; id < all.size(); ++id) {
      if (index[id] == kAbsent) continue;
      std::ranges::sort(all[id], [&](const Edge* a, const Edge* b) { return heavier(*a, *b); });
      std::vector<Neighbour>& neighbours = table.rows[index[id]].*list;
      neighbours.reserve(all[id].size());
      for (const Edge* edge : all[id]) {
        neighbours.push_back({place_of(analysis_, graph_.nodes[edge->*other].row),
                              edge->weight.value(), edge->inlined});
      }
    }
  }

  Row row_at(std::uint32_t id) const {
    const CallGraph::Node& node = graph_.nodes[id];
    const RepeatCosts repeats =
        row_costs_ ? row_costs_->repeats[index_of(node.row)] : RepeatCosts{};
    return {place_of(analysis_, node.row), costs_of(analysis_, node.cost, repeats), node.inlined};
  }

  /// Groups the edges by one of their ends: `&Edge::to` gives each node's incoming edges.
  EdgeLists lists(std::uint32_t Edge::* end) const {
    EdgeLists all(graph_.nodes.size());
    for (const Edge& edge : edges_) all[edge.*end].push_back(&edge);
    return all;
  }

  void drop_light_nodes() {
    trimmed_.dropped_nodes = graph_.paths_left_out;
    for (std::uint32_t id = 1; id < graph_.nodes.size(); ++id) {
      const Cost& cost = graph_.nodes[id].cost;
      if (!is_listed(analysis_.view(), cost)) continue;
      if (std::abs(cost.total.value()) < trimmed_.node_cutoff) {
        ++trimmed_.dropped_nodes;
      } else {
        order_.push_back(id);
      }
    }
    trimmed_.all_nodes = trimmed_.dropped_nodes + static_cast<std::uint32_t>(order_.size());
    // As in pprof, a node whose costs cancel out is not listed, but still appears as a neighbour
    // unless something was trimmed.
    if (trimmed_.dropped_nodes > 0) remove_unlisted();
  }

  /// As in pprof, the other rows still count as shown.
  void narrow(const std::function<bool(RowId)>& wanted) {
    for (CallGraph::Node& node : graph_.nodes) node.is_wanted = false;
    for (const std::uint32_t id : order_) {
      CallGraph::Node& node = graph_.nodes[id];
      node.is_wanted = wanted(node.row);
      if (!node.is_wanted) trimmed_.shown += figure_of(node.cost.self);
    }
    std::erase_if(order_, [&](std::uint32_t id) { return !graph_.nodes[id].is_wanted; });
  }

  void remove_unlisted() {
    for (CallGraph::Node& node : graph_.nodes) node.removed = true;
    for (const std::uint32_t id : order_) graph_.nodes[id].removed = false;
  }

  /// Compares two nodes by printed name, and returns -1, 0 or 1.
  int compare_names(std::uint32_t a, std::uint32_t b) const {
    const RowId left = graph_.nodes[a].row;
    const RowId right = graph_.nodes[b].row;
    if (left == right) return 0;
    return analysis_.rows().prints_before(left, right) ? -1 : 1;
  }

  /// Sorts `order_` with the most important node first.
  void rank() {
    const EdgeLists in = for_drawing_ ? lists(&Edge::to) : EdgeLists();
    const EdgeLists out = for_drawing_ ? lists(&Edge::from) : EdgeLists();
    // Nodes are ordered by their first score, then by name, and then by their second score.
    std::vector<std::pair<long double, std::int64_t>> scores(graph_.nodes.size());
    for (const std::uint32_t id : order_) {
      const std::int64_t self = graph_.nodes[id].cost.self.value();
      const std::int64_t total = graph_.nodes[id].cost.total.value();
      if (for_drawing_) {
        const double spread = entropy(in[id], 0) + entropy(out[id], self);
        scores[id] = {std::abs(std::trunc(spread * static_cast<double>(total)) +
                               static_cast<long double>(self)),
                      std::abs(self)};
      } else {
        scores[id] = {std::abs(options_.cum ? total : self), std::abs(options_.cum ? self : total)};
      }
    }
    std::ranges::sort(order_, [&](std::uint32_t a, std::uint32_t b) {
      if (scores[a].first != scores[b].first) return scores[a].first > scores[b].first;
      if (const int by_name = compare_names(a, b); by_name != 0) return by_name < 0;
      return std::pair(scores[a].second, b) > std::pair(scores[b].second, a);
    });
  }

  bool heavier(const Edge& a, const Edge& b) const {
    const std::int64_t left = std::abs(a.weight.value());
    const std::int64_t right = std::abs(b.weight.value());
    if (left != right) return left > right;
    if (const int by_caller = compare_names(a.from, b.from); by_caller != 0) return by_caller < 0;
    if (const int by_callee = compare_names(a.to, b.to); by_callee != 0) return by_callee < 0;
    return std::pair(a.from, a.to) < std::pair(b.from, b.to);
  }

  /// Whether the edge's callee can be reached from its caller without it.
  static bool has_detour(const Edge& edge, const EdgeLists& in) {
    std::vector<bool> seen(in.size());
    seen[edge.to] = true;
    for (std::vector<std::uint32_t> open{edge.to}; !open.empty();) {
      const std::uint32_t node = open.back();
      open.pop_back();
      for (const Edge* other : in[node]) {
        if (other == &edge || seen[other->from]) continue;
        if (other->from == edge.from) return true;
        seen[other->from] = true;
        open.push_back(other->from);
      }
    }
    return false;
  }

  /// Drops residual edges whose two ends are also connected by another path. Each node's incoming
  /// edges are tried from the lightest up, until one is a direct call.
  void drop_redundant_edges() {
    EdgeLists in = lists(&Edge::to);
    std::vector<bool> dropped(edges_.size());
    for (const std::uint32_t id : std::views::reverse(order_)) {
      std::vector<const Edge*>& callers = in[id];
      for (std::size_t i = callers.size(); i-- > 0;) {
        if (!callers[i]->residual) break;
        throw_if_stopped(analysis_.stop());
        if (!has_detour(*callers[i], in)) continue;
        dropped[callers[i] - edges_.data()] = true;
        callers.erase(callers.begin() + static_cast<std::ptrdiff_t>(i));
      }
    }
    std::vector<Edge> left;
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      if (!dropped[i]) left.push_back(edges_[i]);
    }
    edges_ = std::move(left);
  }

  const Analysis& analysis_;
  GraphOptions options_;
  /// It is null for a call tree, whose nodes are not whole rows.
  std::shared_ptr<const RowCosts> row_costs_ = options_.call_tree ? nullptr : row_costs(analysis_);
  bool for_drawing_;
  Trimmed trimmed_;
  CallGraph graph_;
  /// The nodes that are shown, as indices into `graph_.nodes`.
  std::vector<std::uint32_t> order_;
  std::vector<Edge> edges_;
};

}  // namespace

Graph graph(const Analysis& analysis, const GraphOptions& options) {
  return Trimmer(analysis, options, true).graph();
}

CallTable tree(const Analysis& analysis, const TrimOptions& options) {
  return Trimmer(analysis, {options}, false).table();
}

CallTable peek(const Analysis& analysis, const std::string& pattern, bool cum) {
  const Regex regex(pattern, "pattern");
  const Rows& rows = analysis.rows();
  // At the default granularity a printed name ends with the file. The bare name is tried too, so
  // that `name$` finds the function as it does in pprof.
  const bool by_name = analysis.view().granularity == Granularity::filefunctions;
  const auto matches = [&](RowId id) {
    return regex.found_in(rows.printed_name(id)) || (by_name && regex.found_in(rows.name(id)));
  };
  CallTable table = Trimmer(analysis, {{.trim = false, .cum = cum}}, false, matches).table();
  if (table.rows.empty()) {
    throw bad_field("pattern", "no function with a cost matches " + quoted_excerpt(pattern));
  }
  return table;
}

}  // namespace emberline
