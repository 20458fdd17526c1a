#include "core/reports/selected.h"

#include <algorithm>

#include "core/base/error.h"

namespace emberline {
namespace {

/// Wraps a row id for the cache, because finding it means hashing every row.
struct Pivot {
  RowId id;
  static std::size_t bytes() { return sizeof(Pivot); }
};

RowId row_with_key(const Analysis& analysis, FrameKey key, const std::string& field) {
  const auto find = [&] {
    for (const RowId id : analysis.rows().all()) {
      if (analysis.rows().key(id) == key) return Pivot{id};
    }
    throw bad_field(field, "this view has no such function; a filter may have removed it");
  };
  return analysis.cached<Pivot>(field + std::to_string(key), find)->id;
}

template <class Fits>
std::optional<BoxId> find_child(CallTree& tree, BoxId parent, Fits fits) {
  for (const BoxId child : tree.children(parent)) {
    if (fits(tree[child])) return child;
  }
  return std::nullopt;
}

}  // namespace

RowId find_pivot(const Analysis& analysis, const std::optional<FrameKey>& key) {
  return !key || *key == 0 ? RowId::root : row_with_key(analysis, *key, "pivot");
}

ExactRow exact_row(const Analysis& analysis, FrameKey key) {
  return analysis.rows().exact(row_with_key(analysis, key, "key"));
}

Selected::Selected(const Analysis& analysis, const Selection& selection)
    : tree(analysis, find_pivot(analysis, selection.pivot)) {
  if (const auto& at = selection.at) {
    while ((*tree)[box].depth < at->depth) {
      throw_if_stopped(analysis.stop());
      const auto child = find_child(*tree, box, [&](const Box& candidate) {
        return candidate.start <= at->offset && at->offset < candidate.end();
      });
      if (!child) throw bad_field("at", "there is no box at that depth and offset");
      box = *child;
    }
    return;
  }
  for (const FrameKey key : selection.path) {
    throw_if_stopped(analysis.stop());
    const auto child = find_child(*tree, box, [&](const Box& candidate) {
      return analysis.rows().key(candidate.row) == key;
    });
    if (!child) break;
    box = *child;
  }
}

bool selects_everything(const Selection& selection) {
  return selection.pivot.value_or(0) == 0 &&
         (selection.at ? selection.at->depth == 0 : selection.path.empty());
}

std::string selection_key(const Analysis& analysis, const Selection& selection) {
  if (selects_everything(selection)) return "all";
  std::string key =
      (analysis.view().invert ? "^" : "v") + std::to_string(selection.pivot.value_or(0));
  if (const auto& at = selection.at) {
    return key + "@" + std::to_string(at->depth) + "," + std::to_string(at->offset);
  }
  for (const FrameKey step : selection.path) key.append("/").append(std::to_string(step));
  return key;
}

std::shared_ptr<const Weights> selected_weights(const Analysis& analysis,
                                                const Selection& selection) {
  if (selects_everything(selection)) return analysis.shared_weights();
  return analysis.cached<Weights>("within" + selection_key(analysis, selection), [&] {
    const Selected selected(analysis, selection);
    std::vector<SlotRange> ranges;
    for (const CallTree::Member& member : selected.tree->members(selected.box)) {
      ranges.push_back(member.slots);
    }
    return analysis.weights().within(ranges);
  });
}

}  // namespace emberline
