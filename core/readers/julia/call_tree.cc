#include "core/readers/julia/call_tree.h"

#include <ranges>

namespace emberline::julia {
namespace {

/// Returns `kGcFrame` or `kDispatchFrame` if the runtime's C function of this name does that work.
std::uint8_t work_of(std::string_view name) {
  // The runtime exports `jl_f` as `ijl_f`, and often does the work in `_jl_f`.
  if (name.starts_with("ijl_") || name.starts_with("_jl_")) name.remove_prefix(1);
  if (name.starts_with("jl_gc_") || name.starts_with("gc_")) return kGcFrame;
  const bool dispatches =
      name == "jl_invoke" || name == "jl_apply_generic" || name.starts_with("jl_lookup_generic");
  return dispatches ? kDispatchFrame : 0;
}

}  // namespace

std::uint32_t CallTree::new_site() {
  held_.keep(sites_, {});
  return static_cast<std::uint32_t>(sites_.size() - 1);
}

void CallTree::define(std::uint32_t site, std::vector<FrameText> frames) {
  if (frames.empty()) return;
  sites_[site].frames.clear();
  for (FrameText& frame : frames) {
    if ((frame.flags & kNativeFrame) != 0) frame.flags |= work_of(frame.name);
    held_.keep(sites_[site].frames, intern_frame(context_.out.symbols(), frame));
  }
}

LocationId CallTree::location_of(std::uint32_t site, std::uint8_t& below) {
  auto& [location, above] = locations_[{site, below}];
  if (location == LocationId::none) {
    std::vector<Frame> frames = sites_[site].frames;
    above = below;
    for (Frame& frame : std::views::reverse(frames)) {
      if ((frame.flags & kNativeFrame) != 0) {
        above |= frame.flags & kRuntimeWork;
      } else {
        frame.flags |= std::exchange(above, 0);
      }
    }
    location = context_.out.symbols().location(frames);
  }
  below = above;
  return location;
}

StackId CallTree::stack_of(Node leaf) {
  struct Step {
    std::pair<Node, std::uint8_t> key;
    LocationId location;
  };
  // Flags travel from the leaf to the root, but stacks are built from the root. So climb first, up
  // to a node whose stack is cached, and then push the locations in reverse.
  std::vector<Step> steps;
  StackId stack = StackId::empty;
  std::uint8_t below = 0;
  for (Node node = leaf; node != Node::empty; node = nodes_.caller(node)) {
    const std::pair key(node, below);
    if (const auto known = stacks_.find(key); known != stacks_.end()) {
      stack = known->second;
      break;
    }
    steps.push_back({key, location_of(index_of(nodes_.location(node)), below)});
  }
  held_.add(steps.size() * 2 * sizeof(Step));
  for (; !steps.empty(); steps.pop_back()) {
    stack = stacks_[steps.back().key] = context_.out.stacks().push(stack, steps.back().location);
  }
  return stack;
}

TreeCounts::TreeCounts(ReadContext& context, CallTree& tree)
    : context_(context), tree_(tree), samples_(context.out), metric_(samples_.count_metric()) {}

void TreeCounts::open(std::uint32_t site, std::int64_t total) {
  check_depth(open_.size());
  const CallTree::Node parent = open_.empty() ? CallTree::Node::empty : open_.back().node;
  if (!open_.empty()) open_.back().self = checked_add(open_.back().self, -total);
  open_.push_back({site == 0 ? parent : tree_.child(parent, site), total});
}

void TreeCounts::close_to(std::size_t depth) {
  for (; open_.size() > depth; open_.pop_back()) {
    const Open& node = open_.back();
    if (node.self < 0) {
      context_.warnings.note(
          "some callees count more than their caller, so its total is higher "
          "than the file says");
    }
    if (node.self <= 0) continue;
    samples_.set(metric_, node.self);
    samples_.add(tree_.stack_of(node.node), labels_);
  }
}

}  // namespace emberline::julia
