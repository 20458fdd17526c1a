#include "core/reports/code/calls.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <boost/container_hash/hash.hpp>

#include "core/base/text.h"
#include "core/reports/code/file_report.h"
#include "core/reports/rows.h"
#include "core/reports/selected.h"

namespace emberline {
namespace {

/// What tells functions apart: the name, the linker's name, the file and the line where it starts.
using FunctionIdentity = std::tuple<StringId, StringId, std::string_view, std::int32_t>;

FunctionIdentity identify_function(const Analysis& analysis, FrameId id) {
  const Function& function = analysis.symbols().function_of(id);
  const std::string_view file = analysis.symbols().strings[function.file];
  if (!analysis.profile().is_comparison()) return {function.name, {}, file, function.start_line};
  // The two runs may have been built in other folders, and from other versions.
  const std::size_t folder = file.find_last_of("/\\", file.size() - base_name(file).size() - 2);
  return {function.name, function.system_name, file.substr(folder + 1), 0};
}

/// Sums the cost of calls by function, heaviest first. For each call in the tree,
/// `end_of(run, caller, callee)` returns the frame whose function is charged, or `FrameId::none` to
/// skip the call. A sample counts once for each function.
template <class EndOf>
std::vector<CallEnd> sum_calls(const LineView& view, EndOf end_of) {
  struct Sum {
    Cost cost;
    PerRun<Cost> of_run;
    PerRun<NodeId> counted_until{};
    std::map<std::pair<FrameId, Run>, std::int64_t> frames;
  };
  const FrameTree& tree = view.analysis.tree();
  const std::span<const Run> runs = runs_of(view.analysis);
  std::map<FunctionIdentity, Sum> sums;
  Column<FrameId, Sum*> sum_of(view.analysis.symbols().frames.size());
  for_each_weighed_node(*view.weights, [&](NodeId node, const Weight& total) {
    if (tree.parent[node] == NodeId::root) return;
    for (const Run run : runs) {
      const FrameId end = end_of(run, tree.frame[tree.parent[node]], tree.frame[node]);
      const std::int64_t width =
          end == FrameId::none ? 0 : part_of(view.analysis, run, total).width();
      if (width == 0) continue;
      if (sum_of[end] == nullptr) sum_of[end] = &sums[identify_function(view.analysis, end)];
      Sum& sum = *sum_of[end];
      if (node < sum.counted_until[run]) continue;
      sum.of_run[run].total += total;
      sum.counted_until[run] = tree.end[node];
      sum.frames[{end, run}] += width;
    }
  });

  std::vector<CallEnd> ends;
  for (auto& [function, sum] : sums) {
    for (const Run run : runs) add_part(view.analysis, run, sum.of_run[run], sum.cost);
    const auto [id, run] =
        std::ranges::max_element(sum.frames, {}, [](auto& one) { return one.second; })->first;
    ends.push_back({function_name(view.analysis, id), id, run, figure_of(sum.cost.total)});
  }
  std::ranges::stable_sort(ends, std::greater(),
                           [](const CallEnd& end) { return std::abs(end.cost); });
  return ends;
}

/// Marks, by `FrameId`, the frames of each run that are on the line.
PerRun<std::vector<bool>> frames_on(const LineView& view, const PlacedFile& file,
                                    std::int32_t line) {
  PerRun<std::vector<bool>> on_line;
  for (const Run run : kRuns) {
    on_line[run].resize(view.analysis.symbols().frames.size());
    for (const auto& [id, place] : file.frames[run])
      on_line[run][index_of(id)] = place.is_on_line() && place.line == line;
  }
  return on_line;
}

/// Returns a node of the heaviest call path that ends in a `wanted` frame, or the root if no such
/// path has a cost. `wanted` is indexed by `FrameId`.
NodeId heaviest_node(const LineView& view, const std::vector<bool>& wanted) {
  struct Path {
    std::int64_t width = 0;
    NodeId node{};
  };
  const FrameTree& tree = view.analysis.tree();
  // Several nodes may stand for one path, so paths are told apart by a hash of their rows.
  std::map<std::size_t, Path> paths;
  std::vector<std::pair<NodeId, std::size_t>> ancestors = {{NodeId::root, 0}};
  for_each_weighed_node(*view.weights, [&](NodeId node, const Weight& total) {
    while (ancestors.back().first != tree.parent[node]) ancestors.pop_back();
    std::size_t hash = ancestors.back().second;
    boost::hash_combine(hash, index_of(view.analysis.rows().of(tree.frame[node])));
    ancestors.emplace_back(node, hash);
    if (!wanted[index_of(tree.frame[node])]) return;
    paths.try_emplace(hash, Path{0, node}).first->second.width += total.width();
  });
  Path best;
  for (const auto& [hash, path] : paths) {
    if (std::pair(path.width, best.node) > std::pair(best.width, path.node)) best = path;
  }
  return best.node;
}

/// Marks, by `FrameId`, the frames of the innermost function whose known lines span `line`.
std::vector<bool> frames_of_function_at(const LineView& view, const PlacedFile& file,
                                        std::int32_t line) {
  std::vector<bool> frames(view.analysis.symbols().frames.size());
  for (const FunctionCost& function : function_costs(view, file)) {
    if (line < function.line || line > std::max(function.line, function.last_line)) continue;
    frames.assign(frames.size(), false);
    for (const FrameId id : function.frames) frames[index_of(id)] = true;
  }
  return frames;
}

}  // namespace

std::vector<CallEnd> callers_of(const LineView& view, const PlacedFile& file, std::int32_t line) {
  const auto on_line = frames_on(view, file, line);
  return sum_calls(view, [&](Run run, FrameId caller, FrameId callee) {
    return on_line[run][index_of(callee)] ? caller : FrameId::none;
  });
}

std::vector<CallEnd> callees_of(const LineView& view, const PlacedFile& file, std::int32_t line) {
  const auto on_line = frames_on(view, file, line);
  return sum_calls(view, [&](Run run, FrameId caller, FrameId callee) {
    return on_line[run][index_of(caller)] ? callee : FrameId::none;
  });
}

std::vector<CallEnd> callers_of(const LineView& view, FrameKey key) {
  const RowId wanted = find_pivot(view.analysis, key);
  return sum_calls(view, [&](Run /*run*/, FrameId caller, FrameId callee) {
    return view.analysis.rows().of(callee) == wanted ? caller : FrameId::none;
  });
}

std::vector<CallEnd> callees_of(const LineView& view, FrameKey key) {
  const RowId wanted = find_pivot(view.analysis, key);
  return sum_calls(view, [&](Run /*run*/, FrameId caller, FrameId callee) {
    return view.analysis.rows().of(caller) == wanted ? callee : FrameId::none;
  });
}

std::vector<FrameKey> call_path_to(const LineView& view, const PlacedFile& file,
                                   std::int32_t line) {
  if (line < 1) return {};
  const auto on_line = frames_on(view, file, line);
  NodeId target = heaviest_node(view, on_line[Run::main]);
  if (target == NodeId::root) target = heaviest_node(view, on_line[Run::baseline]);
  if (target == NodeId::root) target = heaviest_node(view, frames_of_function_at(view, file, line));
  if (target == NodeId::root) return {};

  const FrameTree& tree = view.analysis.tree();
  const bool inverted = view.analysis.view().invert;
  NodeId leaf = target;
  // An inverted graph starts from the leaves. If no sample ends at the target, the path starts from
  // the descendant with the largest self cost.
  if (inverted && view.weights->self(target).width() == 0) {
    for (NodeId node = target; node < tree.end[target]; node = next(node)) {
      if (view.weights->self(node).width() > view.weights->self(leaf).width()) leaf = node;
    }
  }
  const Rows& rows = view.analysis.rows();
  const NodeId beyond = inverted ? tree.parent[target] : NodeId::root;
  std::vector<FrameKey> path;
  for (NodeId node = leaf; node != beyond; node = tree.parent[node]) {
    path.push_back(rows.key(rows.of(tree.frame[node])));
  }
  if (!inverted) std::ranges::reverse(path);
  return path;
}

}  // namespace emberline
