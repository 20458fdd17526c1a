#include "core/writers/merged_stacks.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/model/stack_builder.h"
#include "core/view/costs.h"

namespace emberline {

MergedStacks::MergedStacks(const Analysis& analysis) : invert_(analysis.view().invert) {
  const FrameTree& tree = analysis.tree();
  const Weights& weights = analysis.weights();
  Column<RowId, LocationId> number_of(analysis.rows().size());
  const auto number = [&](RowId id) {
    if (number_of[id] == LocationId::none) {
      rows_.push_back(id);
      number_of[id] = static_cast<LocationId>(rows_.size());
    }
    return number_of[id];
  };

  StackBuilder builder;
  Column<NodeId, StackId> merged(tree.size());
  std::vector<StackId> ends;
  std::vector<Weight> selves;
  const auto add_self = [&](NodeId node, StackId stack) {
    ends.push_back(stack);
    selves.push_back(weights.self(node));
  };
  if (weights.self(NodeId::root).width() != 0) {
    add_self(NodeId::root, builder.push(StackId::empty, number(RowId::root)));
  }
  for_each_weighed_node(weights, [&](NodeId node, const Weight&) {
    const RowId id = analysis.rows().of(tree.frame[node]);
    merged[node] = builder.push(merged[tree.parent[node]], number(id));
    if (weights.self(node).width() != 0) add_self(node, merged[node]);
  });
  throw_if_stopped(analysis.stop());
  stacks_ = std::move(builder).finish(ends);

  for (std::size_t i = 0; i < ends.size(); ++i) weights_.emplace_back(ends[i], selves[i]);
  std::ranges::sort(weights_, {}, [](const auto& entry) { return entry.first; });
}

void MergedStacks::for_each(const Visit& visit) const {
  std::vector<StackId> path;
  std::vector<std::uint32_t> frames;
  std::vector<std::uint32_t> reversed;
  auto pending = weights_.begin();
  // The table is in preorder, so each stack is a prefix of the previous one plus one frame.
  for (const StackId stack : ids(stacks_.caller, 1)) {
    while (!path.empty() && path.back() != stacks_.caller[stack]) path.pop_back();
    frames.resize(path.size());
    path.push_back(stack);
    frames.push_back(index_of(stacks_.location[stack]) - 1);

    Weight weight;
    for (; pending != weights_.end() && pending->first == stack; ++pending)
      weight += pending->second;
    if (weight.width() == 0) continue;
    if (invert_) reversed.assign(frames.rbegin(), frames.rend());
    visit(invert_ ? reversed : frames, weight);
  }
}

}  // namespace emberline
