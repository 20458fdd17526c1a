#include "core/view/transforms.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/symbol_builder.h"
#include "core/symbols/names.h"
#include "core/view/costs.h"
#include "core/view/frame_matcher.h"
#include "core/view/idle.h"

namespace emberline {
namespace {

/// Gives the draft its own copy of the symbols, and adds frames to it that stand for no real code.
class SyntheticFrames {
 public:
  explicit SyntheticFrames(Draft& draft)
      : draft_(draft), copy_(std::make_shared<Symbols>(*draft.symbols)), builder_(*copy_) {
    draft.symbols = copy_;
  }

  FrameId named(std::string_view name) {
    const FrameId frame = copy_->locations[builder_.location(name)].frames.front();
    draft_.flags.resize(copy_->frames.size());
    return frame;
  }

 private:
  Draft& draft_;
  std::shared_ptr<Symbols> copy_;
  SymbolBuilder builder_;
};

/// One parsed rule of `View::groups`: `PATTERN` or `PATTERN->NAME`.
class GroupRule {
 public:
  GroupRule(const std::string& rule, const std::string& field)
      : pattern_(rule.substr(0, rule.rfind("->"))), regex_(pattern_, field) {
    name_ = rule.substr(std::min(rule.size(), pattern_.size() + 2));
    if (!regex_.can_fill(name_)) {
      throw bad_field(field, quoted_excerpt(name_) + " refers to a group that the pattern lacks");
    }
  }

  /// Returns the name of the group if `text` matches. A rule without a name is named by its
  /// pattern.
  std::optional<std::string> group_of(std::string_view text) {
    if (text.empty() || !regex_.found_in(text)) return std::nullopt;
    matched_ = true;
    const std::string name = *regex_.fill(text, name_);
    return name.empty() ? pattern_ : name;
  }
  bool matched() const { return matched_; }

 private:
  std::string pattern_;
  Regex regex_;
  std::string name_;
  bool matched_ = false;
};

/// Returns the frame's group by the first rule that matches its name, file or binary, and otherwise
/// by `by`. The result is empty if the frame is in no group.
std::string group_name(const Symbols& symbols, FrameId frame, std::vector<GroupRule>& rules,
                       GroupBy by) {
  const std::string_view name = symbols.strings[symbols.function_of(frame).name];
  const std::string_view file = symbols.strings[symbols.function_of(frame).file];
  const std::string_view binary =
      symbols.strings[symbols.mappings[symbols.location_of(frame).mapping].file];
  for (GroupRule& rule : rules) {
    for (const std::string_view text : {name, file, binary}) {
      if (auto group = rule.group_of(text)) return *group;
    }
  }
  if (by == GroupBy::package) return package_of(name, file, binary);
  return std::string(by == GroupBy::module ? base_name(binary) : "");
}

}  // namespace

void keep_own_code(Draft& draft, std::span<const StringId> own_files,
                   const std::vector<bool>& idle_samples) {
  SyntheticFrames synthetic(draft);
  const FrameId external = synthetic.named(kExternalCode);
  const FrameId idle = synthetic.named(kIdle);
  const Symbols& symbols = *draft.symbols;
  std::vector<bool> own(symbols.strings.size());
  for (const StringId file : own_files) own[index_of(file)] = true;
  if (own_files.empty()) {
    draft.warnings.emplace_back(
        "none of the profile's files is in the workspace, so all of it is external code");
  }

  std::vector<bool> had_frames;
  had_frames.reserve(draft.sample_node.size());
  for (const NodeId node : draft.sample_node) had_frames.push_back(node != NodeId::root);
  draft.rewrite([&](FrameId /*caller*/, FrameId frame) {
    const bool is_own =
        own[index_of(symbols.frames[frame].file)] || own[index_of(symbols.function_of(frame).file)];
    return is_own ? frame : FrameId::none;
  });
  const NodeId external_node = draft.add(NodeId::root, external);
  std::map<NodeId, NodeId> idle_nodes;
  for (std::size_t s = 0; s < had_frames.size(); ++s) {
    NodeId& node = draft.sample_node[s];
    if (!had_frames[s] || node == Draft::kDropped) continue;
    if (s < idle_samples.size() && idle_samples[s]) {
      const auto [entry, is_new] = idle_nodes.try_emplace(node);
      if (is_new) entry->second = draft.add(node, idle);
      node = entry->second;
    } else if (node == NodeId::root) {
      node = external_node;
    }
  }
  if (!idle_nodes.empty()) draft.restore_preorder();
}

void collapse_callees(Draft& draft, const std::string& pattern) {
  FrameMatcher matcher(*draft.symbols, pattern, "view.collapse");
  Column<FrameId, std::uint8_t> absorbs{0};
  for (const FrameId frame : ids(draft.symbols->frames, 1)) {
    absorbs.add(matcher.frame(frame) || matcher.mapping(draft.symbols->location_of(frame)));
  }
  if (!matcher.matched()) draft.warnings.push_back(matched_nothing(pattern));
  draft.rewrite(
      [&](FrameId caller, FrameId frame) { return absorbs[caller] ? FrameId::none : frame; });
}

void group_frames(Draft& draft, const View& view) {
  std::vector<GroupRule> rules;
  rules.reserve(view.groups.size());
  for (const std::string& rule : view.groups)
    rules.emplace_back(rule, "view.groups[" + std::to_string(rules.size()) + "]");

  const std::shared_ptr<const Symbols> symbols = draft.symbols;
  SyntheticFrames synthetic(draft);
  // The synthetic frame of each frame's group. A frame reuses the answer for the previous frame of
  // its function, if both are in the same binary.
  Column<FrameId, FrameId> group(symbols->frames.size());
  Column<FunctionId, FrameId> seen(symbols->functions.size());
  for (const FrameId frame : ids(symbols->frames, 1)) {
    const FrameId other = std::exchange(seen[symbols->frames[frame].function], frame);
    if (other != FrameId::none &&
        symbols->location_of(other).mapping == symbols->location_of(frame).mapping) {
      group[frame] = group[other];
    } else if (const auto name = group_name(*symbols, frame, rules, view.group_by); !name.empty()) {
      group[frame] = synthetic.named("[" + name + "]");
    }
  }
  // Each synthetic frame is in its own group, since `rewrite` passes it back as a caller.
  for (const FrameId frame : ids(draft.symbols->frames, group.size())) group.push_back(frame);
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (!rules[i].matched()) draft.warnings.push_back(matched_nothing(view.groups[i]));
  }

  draft.rewrite([&](FrameId caller, FrameId frame) {
    if (group[frame] == FrameId::none) return frame;
    if (group[frame] == group[caller]) return FrameId::none;
    return view.keep_entry ? frame : group[frame];
  });
}

FrameTree fold_small_leaves(const Weights& weights, const Rows& rows, double percent) {
  const auto costs =
      costs_by(weights, rows.size(), [&](FrameId f) { return index_of(rows.of(f)); });
  const double least = static_cast<double>(weights.total(NodeId::root).width()) * percent / 100;
  Draft draft = reopen(weights.tree());
  Column<NodeId, NodeId> new_node(draft.parent.size());
  for (const NodeId node : ids(new_node, 1)) {
    const auto total =
        static_cast<double>(costs[index_of(rows.of(draft.frame[node]))].total.width());
    const NodeId caller = draft.parent[node];
    new_node[node] = total < least && caller != NodeId::root ? new_node[caller] : node;
  }
  draft.move_samples(new_node);
  return finish(std::move(draft));
}

}  // namespace emberline
