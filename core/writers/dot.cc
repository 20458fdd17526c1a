#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/symbols/names.h"
#include "core/writers/drawing.h"
#include "core/writers/output.h"

namespace emberline {
namespace {

constexpr std::size_t kLabelColumns = 36;
/// Graphviz refuses very long strings.
constexpr std::size_t kDotTooltipColumns = 400;
constexpr std::size_t kLegendColumns = 80;

/// Cuts and escapes text for a quoted DOT string. Graphviz interprets both backslash sequences such
/// as `\N` and HTML entities there.
std::string dot_text(std::string_view text, std::size_t columns) {
  std::string escaped;
  for (const char c : fit_columns(printable(text), columns)) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c == '&' ? "&amp;" : std::string(1, c);
  }
  return escaped;
}

/// Returns the longest form of a name that fits a label, or the shortest form if none fits.
std::string shortest_needed(const std::string& name) {
  std::string form = name;
  for (std::string& shorter : short_names(name)) {
    if (form.size() > kLabelColumns) form = std::move(shorter);
  }
  return form;
}

std::string place_text(const Place& place, std::string_view file) {
  return place.line == 0 ? std::string(file) : fmt::format("{}:{}", file, place.line);
}

class DotWriter {
 public:
  DotWriter(const Analysis& analysis, const DotOptions& options, const Sink& sink)
      : options_(options),
        graph_(graph(analysis, options)),
        figures_(analysis),
        out_(sink, analysis.stop()) {
    for (const Row& node : graph_.nodes) most_self_ = std::max(most_self_, std::abs(node.self));
  }

  void write() {
    out_.print(
        "digraph profile {{\n"
        "graph [fontname=Helvetica fontsize=14 labelloc=t labeljust=l pad=0.2 ranksep=0.35"
        " tooltip=\" \" label=\"{}\"]\n"
        "node [shape=box style=\"filled,rounded\" fontname=Helvetica margin=\"0.14,0.08\"]\n"
        "edge [fontname=Helvetica fontsize=10 arrowsize=0.8]\n",
        legend());
    for (std::size_t i = 0; i < graph_.nodes.size(); ++i) write_node(i, graph_.nodes[i]);
    for (const GraphEdge& edge : graph_.edges) write_edge(edge);
    out_.write("}\n");
    out_.flush();
  }

 private:
  std::string legend() const {
    std::vector<std::string> lines = figures_.legend();
    if (!options_.compact_labels) {
      if (!options_.title.empty()) lines.insert(lines.begin(), options_.title);
      lines.push_back(fmt::format("{} of {} nodes, whose self is {}", graph_.nodes.size(),
                                  graph_.all_nodes, figures_.share(graph_.shown)));
      if (graph_.dropped_nodes > 0) {
        lines.push_back(fmt::format("Left out: {} nodes under {}", graph_.dropped_nodes,
                                    figures_.value(graph_.node_cutoff)));
      }
      if (graph_.dropped_edges > 0) {
        lines.push_back(fmt::format("Left out: {} edges under {}", graph_.dropped_edges,
                                    figures_.value(graph_.edge_cutoff)));
      }
      lines.emplace_back("Size shows self, colour total; a dashed edge skips nodes");
    }
    for (std::string& line : lines) line = dot_text(line, kLegendColumns);
    return join(lines, options_.compact_labels ? ", " : "\\l") + "\\l";
  }

  /// Returns the colour of an outline or an edge: grey for a small cost, and more vivid as it
  /// grows.
  std::string ink(std::int64_t value) const {
    const double heat = std::sqrt(figures_.heat(value));
    return color(hue(value), std::min(1.2 * heat, 0.8), 0.58 - 0.18 * heat);
  }
  double hue(std::int64_t value) const {
    return graph_.comparison ? hue_of_change(value) : 40 - 35 * std::sqrt(figures_.heat(value));
  }

  void write_node(std::size_t index, const Row& node) {
    std::vector<std::string> lines{shortest_needed(node.name)};
    if (node.address) lines.push_back(*node.address);
    if (node.line != 0) lines.push_back(place_text(node, base_name(node.file)));
    if (node.self != 0) lines.push_back("self " + figures_.share(node.self));
    if (node.total != node.self) lines.push_back("total " + figures_.share(node.total));
    for (std::string& line : lines) line = dot_text(line, kLabelColumns);

    const std::int64_t tint = node.may_be_noise() ? 0 : node.total;
    const double heat = std::sqrt(figures_.heat(tint));
    const double self = std::abs(static_cast<double>(node.self)) / static_cast<double>(most_self_);
    out_.print("N{} [label=\"{}\" fontsize={:.0f} color=\"{}\" fillcolor=\"{}\" tooltip=\"{}\"]\n",
               index + 1, join(lines, "\\n"), 10 + 12 * std::sqrt(self), ink(tint),
               color(hue(node.total), std::min(1.6 * heat, 0.9), 0.96 - 0.16 * heat),
               dot_text(trim(node.name + " " + place_text(node, node.file)), kDotTooltipColumns));
  }

  void write_edge(const GraphEdge& edge) {
    const double heat = figures_.heat(edge.weight);
    const std::string tooltip =
        fmt::format("{} → {}: {}", shortest_needed(graph_.nodes[edge.from].name),
                    shortest_needed(graph_.nodes[edge.to].name), figures_.share(edge.weight));
    out_.print(
        "N{} -> N{} [label=\" {}{}\" weight={:.0f} penwidth={:.1f} color=\"{}\" "
        "tooltip=\"{}\"{}]\n",
        edge.from + 1, edge.to + 1, dot_text(figures_.change(edge.weight), kLabelColumns),
        edge.inlined ? "\\n (inlined)" : "", 1 + 100 * heat, 1 + 5 * heat,
        ink(graph_.nodes[edge.to].may_be_noise() ? 0 : edge.weight),
        dot_text(tooltip, kDotTooltipColumns), edge.residual ? " style=dashed" : "");
  }

  const DotOptions& options_;
  Graph graph_;
  Figures figures_;
  Output out_;
  /// The largest self cost of any node, which gets the largest font.
  std::int64_t most_self_ = 1;
};

}  // namespace

void write_dot(const Analysis& analysis, const DotOptions& options, const Sink& sink) {
  DotWriter(analysis, options, sink).write();
}

}  // namespace emberline
