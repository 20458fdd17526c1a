#include "core/reports/code/lines.h"

#include <algorithm>
#include <map>

#include "core/reports/rows.h"
#include "core/reports/selected.h"

namespace emberline {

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
    /// The end of the last subtree added to `total`. Nodes before it are recursive calls.
    NodeId counted_until{};
  };
  std::map<std::pair<StringId, std::int32_t>, Heat> lines;
  FrameId example = analysis.rows().example(function);
  const auto heat_of = [&](NodeId node) -> Heat& {
    const Frame& frame = symbols.frames[example = frames.frame[node]];
    return lines[{frame.file, frame.line}];
  };
  // The root box of a pivot holds only the outermost call in each stack, so the whole tree is
  // searched to include the lines of recursive calls.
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
      // Further up a tree of callers, the origin's self cost belongs to a callee.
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
