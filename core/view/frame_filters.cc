#include "core/view/frame_filters.h"

#include <algorithm>
#include <cstring>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/model/bare_name.h"
#include "core/symbols/names.h"
#include "core/view/frame_matcher.h"

namespace emberline {
namespace {

/// What the filters leave of one location. As in pprof, the result is the same in every stack.
struct FilteredLocation {
  /// The range of `LocationEditor::frames` that holds the remaining frames.
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  /// A stack may begin here, because the location matches `show_from` or that filter is off.
  bool starts_stack = false;
  /// The location matches `prune_from`.
  bool ends_stack = false;
};

/// Applies the frame filters to one location at a time.
class LocationEditor {
 public:
  LocationEditor(const Symbols& symbols, const View& view)
      : symbols_(symbols),
        view_(view),
        hide_(matcher(view.hide, "view.hide")),
        show_(matcher(view.show, "view.show")),
        show_from_(matcher(view.show_from, "view.showFrom")),
        prune_from_(Regex::unless_empty(view.prune_from, "view.pruneFrom")) {
    for (const Function& function : symbols.functions) {
      const bool hit = prune_from_ && function.name != StringId::empty &&
                       prune_from_->found_in(bare_name(symbols.strings[function.name]));
      prunes_.add(hit ? 1 : 0);
    }
  }

  FilteredLocation edit(const Location& location) {
    remaining_.clear();
    for (const FrameId frame : location.frames) {
      if (is_visible(location, frame)) remaining_.push_back(frame);
    }
    FilteredLocation edited;
    edited.starts_stack = cut_callers(location);
    edited.ends_stack = cut_callees();
    if (view_.no_inlines) drop_inlined();
    edited.first = static_cast<std::uint32_t>(frames.size());
    frames.insert(frames.end(), remaining_.begin(), remaining_.end());
    edited.last = static_cast<std::uint32_t>(frames.size());
    return edited;
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> all;
    if (hide_ && !hide_->matched()) all.push_back(matched_nothing(view_.hide));
    if (show_ && !show_->matched()) all.push_back(matched_nothing(view_.show));
    if (show_from_ && !show_from_->matched()) all.push_back(matched_nothing(view_.show_from));
    if (prune_from_ && std::ranges::count(prunes_, 1) == 0) {
      all.push_back(matched_nothing(view_.prune_from));
    }
    return all;
  }

  /// The remaining frames of all the locations that were edited, one after another.
  std::vector<FrameId> frames;

 private:
  std::optional<FrameMatcher> matcher(const std::string& pattern, const std::string& field) const {
    if (pattern.empty()) return std::nullopt;
    return FrameMatcher(symbols_, pattern, field);
  }

  bool is_visible(const Location& location, FrameId id) {
    const Frame& frame = symbols_.frames[id];
    if ((frame.flags & kNativeFrame) != 0 && !view_.native_frames) return false;
    if (hide_ && (hide_->mapping(location) || hide_->frame(id))) return false;
    return !show_ || (frame.function != FunctionId::unknown &&
                      (show_->mapping(location) || show_->frame(id)));
  }

  /// Applies `show_from`: removes the frames before the outermost match. Returns `starts_stack`.
  bool cut_callers(const Location& location) {
    if (!show_from_) return true;
    if (remaining_.empty()) return false;
    if (show_from_->mapping(location)) return true;
    const auto match =
        std::ranges::find_if(remaining_, [&](FrameId f) { return show_from_->frame(f); });
    if (match == remaining_.end()) return false;
    remaining_.erase(remaining_.begin(), match);
    return true;
  }

  /// Applies `prune_from`: removes the frames after the innermost match. Returns `ends_stack`.
  bool cut_callees() {
    for (std::size_t count = remaining_.size(); count > 0; --count) {
      if (prunes_[symbols_.frames[remaining_[count - 1]].function] == 0) continue;
      remaining_.resize(count);
      return true;
    }
    return false;
  }

  /// Keeps only the outermost frame, or nothing if the profile marks even that one as inlined.
  void drop_inlined() {
    if (remaining_.empty()) return;
    remaining_.resize((symbols_.frames[remaining_[0]].flags & kInlinedFrame) != 0 ? 0 : 1);
  }

  const Symbols& symbols_;
  const View& view_;
  std::optional<FrameMatcher> hide_;
  std::optional<FrameMatcher> show_;
  std::optional<FrameMatcher> show_from_;
  std::optional<Regex> prune_from_;
  Column<FunctionId, std::uint8_t> prunes_;
  std::vector<FrameId> remaining_;
};

/// Returns each frame's recorded flags, plus those that its function's name implies.
Column<FrameId, std::uint8_t> frame_flags(const Symbols& symbols) {
  Column<FunctionId, std::uint8_t> by_name;
  for (const Function& function : symbols.functions) {
    by_name.add(static_cast<std::uint8_t>(runtime_flags(symbols.strings[function.name])));
  }
  Column<FrameId, std::uint8_t> flags;
  for (const Frame& frame : symbols.frames) flags.add(frame.flags | by_name[frame.function]);
  return flags;
}

/// Numbers the nodes of the frame tree. Each entry of the stack table gets one node for each
/// remaining frame of its top location. The table is in preorder, so the nodes are too.
class NodeLayout {
 public:
  NodeLayout(const StackTable& table, const Column<LocationId, FilteredLocation>& edits,
             std::uint64_t memory_limit)
      : last_node(table.caller.size()), table_(table), edits_(edits) {
    std::uint64_t nodes = 1;
    for (const StackId stack : ids(last_node, 1)) {
      const FilteredLocation& edited = edits[table.location[stack]];
      const NodeId caller = last_node[table.caller[stack]];
      const bool has_started = edited.starts_stack || caller != NodeId::root;
      const std::uint32_t count = has_started ? edited.last - edited.first : 0;
      nodes += count;
      last_node[stack] = count == 0 ? caller : static_cast<NodeId>(nodes - 1);
    }
    if (nodes >= UINT32_MAX || nodes * 16 > memory_limit) {
      throw Error(ErrorKind::over_limit,
                  "the profile's stacks need too much memory with their inlined frames; hide "
                  "inlined frames, or raise the memory limit");
    }
    size_ = static_cast<std::uint32_t>(nodes);
  }

  // A branch on a location's number of frames would be unpredictable. So the next two functions
  // always write past the last node, and the next stack overwrites whatever was not needed.

  Column<NodeId, NodeId> parents() const {
    Column<NodeId, NodeId> parent(size_ + std::size_t{1});
    for (const NodeId node : ids(parent, 1)) parent[node] = NodeId{index_of(node) - 1};
    NodeId last = NodeId::root;
    for (const StackId stack : ids(last_node, 1)) {
      parent[next(last)] = last_node[table_.caller[stack]];
      last = std::max(last, last_node[stack]);
    }
    parent.pop_back();
    return parent;
  }

  /// `remaining` is `LocationEditor::frames`.
  Column<NodeId, FrameId> frames(std::vector<FrameId> remaining) const {
    constexpr std::uint32_t kAtOnce = 4;
    remaining.resize(remaining.size() + kAtOnce);
    Column<NodeId, FrameId> frame(size_ + std::size_t{kAtOnce});
    std::uint32_t last = 0;
    for (const StackId stack : ids(last_node, 1)) {
      const FrameId* const from = remaining.data() + edits_[table_.location[stack]].first;
      const std::uint32_t count = std::max(last, index_of(last_node[stack])) - last;
      std::memcpy(frame.data() + last + 1, from, kAtOnce * sizeof(FrameId));
      if (count > kAtOnce) std::copy_n(from, count, frame.data() + last + 1);
      last += count;
    }
    frame.resize(size_);
    return frame;
  }

  /// The node of each stack's innermost remaining frame. It is the root if no frame remains, which
  /// includes stacks that `show_from` has not matched.
  Column<StackId, NodeId> last_node;

 private:
  const StackTable& table_;
  const Column<LocationId, FilteredLocation>& edits_;
  std::uint32_t size_ = 0;
};

}  // namespace

Draft filter_frames(const Stacks& stacks, const View& view, std::uint64_t memory_limit) {
  const Symbols& symbols = *stacks.symbols;
  Draft draft{.symbols = stacks.symbols, .flags = frame_flags(symbols)};
  LocationEditor editor(symbols, view);
  Column<LocationId, FilteredLocation> edits{FilteredLocation{}};
  for (const LocationId id : ids(symbols.locations, 1)) {
    const FilteredLocation edited = editor.edit(symbols.locations[id]);
    for (auto i = edited.first + 1; i < edited.last; ++i) {
      draft.flags[editor.frames[i]] |= kInlinedFrame;
    }
    edits.add(edited);
  }
  draft.warnings = editor.warnings();

  const StackTable& table = *stacks.table;
  NodeLayout layout(table, edits, memory_limit);
  in_parallel(
      table.caller.size(), [&] { draft.parent = layout.parents(); },
      [&] { draft.frame = layout.frames(std::move(editor.frames)); });

  Column<StackId, NodeId>& last_node = layout.last_node;
  if (!view.prune_from.empty()) {
    // A stack that continues past a match of `prune_from` ends at its innermost match instead. The
    // nodes beyond it stay in the tree, without samples.
    std::vector<bool> pruned(last_node.size());
    for (const StackId stack : ids(last_node, 1)) {
      const StackId caller = table.caller[stack];
      if (edits[table.location[stack]].ends_stack && last_node[stack] != last_node[caller]) {
        pruned[index_of(stack)] = true;
      } else if (pruned[index_of(caller)]) {
        pruned[index_of(stack)] = true;
        last_node[stack] = last_node[caller];
      }
    }
  }

  // As in pprof, these three filters drop the samples that have no frames left.
  const bool drops_empty = !view.hide.empty() || !view.show.empty() || !view.show_from.empty();
  draft.sample_node.reserve(stacks.of_sample->size());
  for (const StackId stack : *stacks.of_sample) {
    const bool dropped = drops_empty && last_node[stack] == NodeId::root;
    draft.sample_node.push_back(dropped ? Draft::kDropped : last_node[stack]);
  }
  return draft;
}

}  // namespace emberline
