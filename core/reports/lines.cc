#include "core/reports/lines.h"

#include <algorithm>
#include <map>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/reports/rows.h"
#include "core/reports/selected.h"

namespace emberline {
namespace {

/// The cost of every line of every file.
struct LineTable {
  struct Entry {
    StringId file;
    std::int32_t line;
    Cost cost;
  };
  /// By file, then line.
  std::vector<Entry> entries;

  std::size_t bytes() const { return bytes_of(entries); }
};

/// Counts the files of `merged` as its first.
LineTable sum_lines(const Weights& weights, std::span<const StringId> merged) {
  const Symbols& symbols = *weights.tree().symbols;
  LineTable table;
  Column<FrameId, std::uint32_t> entry_of;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> known;
  for (const Frame& frame : symbols.frames) {
    const StringId file = std::ranges::count(merged, frame.file) > 0 ? merged[0] : frame.file;
    const auto [entry, is_new] =
        known.try_emplace(std::uint64_t{row(file)} << 32 | static_cast<std::uint32_t>(frame.line),
                          static_cast<std::uint32_t>(known.size()));
    if (is_new) table.entries.push_back({file, frame.line});
    entry_of.add(entry->second);
  }
  const auto costs =
      costs_by(weights, known.size(), [&](FrameId frame) { return entry_of[frame]; });
  for (std::size_t i = 0; i < costs.size(); ++i) table.entries[i].cost = costs[i];
  std::erase_if(table.entries, [](const LineTable::Entry& entry) {
    return entry.line == 0 || entry.cost.total.width() == 0;
  });
  std::ranges::sort(table.entries, {}, [](const auto& e) { return std::pair(e.file, e.line); });
  return table;
}

}  // namespace

std::vector<LineCost> line_costs(const Analysis& analysis, std::span<const StringId> files,
                                 const Selection& context) {
  if (files.empty()) return {};
  // One table serves all files, but for one with several spellings: a sample may hold two of them.
  const auto merged = files.size() > 1 ? files : std::span<const StringId>();
  std::string name = "lines" + selection_key(analysis, context);
  for (const StringId file : merged) name.append("=").append(std::to_string(row(file)));
  const auto table = analysis.cached<LineTable>(
      name, [&] { return sum_lines(*selected_weights(analysis, context), merged); });

  std::vector<LineCost> lines;
  for (const auto& entry :
       std::ranges::equal_range(table->entries, files[0], {}, &LineTable::Entry::file)) {
    if (is_listed(analysis.view(), entry.cost)) {
      lines.push_back({costs_of(analysis, entry.cost), entry.line});
    }
  }
  return lines;
}

SourceLine hottest_line(const Analysis& analysis, const Selection& selection) {
  const Selected selected(analysis, selection);
  const CallTree& tree = *selected.tree;
  const RowId function = tree[selected.box].row;
  if (function == RowId::root) return {};

  const FrameTree& frames = analysis.tree();
  const Symbols& symbols = analysis.symbols();
  struct Heat {
    std::int64_t self = 0;
    std::int64_t total = 0;
    NodeId counted_until{};
  };
  std::map<std::pair<StringId, std::int32_t>, Heat> lines;
  FrameId example = analysis.rows().example(function);
  const auto heat_of = [&](NodeId node) -> Heat& {
    const Frame& frame = symbols.frames[example = frames.frame[node]];
    return lines[{frame.file, frame.line}];
  };
  if (selected.box == BoxId::root) {
    for_each_weighed_node(analysis.weights(), [&](NodeId node, const Weight& total) {
      if (analysis.rows().of(frames.frame[node]) != function) return;
      Heat& heat = heat_of(node);
      heat.self += analysis.weights().self(node).width();
      if (node < heat.counted_until) return;
      heat.total += total.width();
      heat.counted_until = frames.end[node];
    });
  } else {
    for (const CallTree::Member& member : tree.members(selected.box)) {
      Heat& heat = heat_of(tree.node_in(selected.box, member));
      heat.total += tree.weight(member).width();
      if (tree.distance(selected.box) == 0)
        heat.self += analysis.weights().self(member.origin).width();
    }
  }

  std::erase_if(lines, [](const auto& entry) {
    return entry.first.first == StringId::empty || entry.first.second == 0;
  });
  if (lines.empty())
    return {symbols.function_of(example).file, symbols.function_of(example).start_line};
  const auto hottest = std::ranges::max_element(lines, {}, [](const auto& entry) {
    return std::pair(entry.second.self, entry.second.total);
  });
  return {hottest->first.first, hottest->first.second};
}

}  // namespace emberline
