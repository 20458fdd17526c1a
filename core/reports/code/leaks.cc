#include "core/reports/code/leaks.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/error.h"
#include "core/model/metrics.h"
#include "core/model/times.h"
#include "core/reports/heap_timeline.h"

namespace emberline {
namespace {

/// The run's end is left out if the heap only shrinks there. A program that frees everything as it
/// exits may still have grown without bound until then.
std::int64_t end_of_growth(const Analysis& analysis) {
  const auto steps = held_steps_of(analysis);
  std::size_t last = steps->all.size();
  while (last > 1 && steps->all[last - 1].amount <= steps->all[last - 2].amount) --last;
  return std::max(last == 0 ? 0 : steps->all[last - 1].time, end_time(analysis.profile()) / 4 * 3);
}

std::vector<std::int64_t> leak_moments(const Analysis& analysis,
                                       const std::optional<TimeRange>& within) {
  constexpr std::int64_t kSteps = 24;
  const Profile& profile = analysis.profile();
  std::vector<std::int64_t> moments;
  for (const HeapSnapshot& snapshot : profile.metadata.snapshots) {
    if (!within || (within->start <= snapshot.time && snapshot.time < within->end))
      moments.push_back(snapshot.time);
  }
  if (!profile.metadata.snapshots.empty()) {
    if (moments.size() < 3)
      throw bad_field(
          "view.timeRange",
          "the time range has fewer than three snapshots, which is too few to show a trend");
    return moments;
  }
  const std::int64_t start = within ? std::max<std::int64_t>(within->start, 0) : 0;
  const std::int64_t end =
      within ? std::min(within->end, end_time(profile)) : end_of_growth(analysis);
  if (end <= start || end - start <= kSteps) {
    throw within ? bad_field("view.timeRange", "the time range covers none of the recording")
                 : bad_field("profile", "the recording is too short to show a trend");
  }
  // The start and the end themselves are left out.
  for (std::int64_t i = 1; i <= kSteps; ++i)
    moments.push_back(start + (end - start) / (kSteps + 1) * i);
  return moments;
}

/// Returns, for each node, the innermost frame of its stack that is on a line of the user's own, or
/// else the node's own frame.
Column<NodeId, FrameId> blamed_frames(const Analysis& analysis, OwnFiles own) {
  std::ranges::sort(own);
  const FrameTree& tree = analysis.tree();
  Column<NodeId, FrameId> blamed(tree.size());
  for (const NodeId node : ids(blamed, 1)) {
    const Frame& frame = analysis.symbols().frames[tree.frame[node]];
    const bool is_own = frame.line > 0 && std::ranges::binary_search(own, frame.file);
    blamed[node] = is_own ? tree.frame[node] : blamed[tree.parent[node]];
  }
  for (const NodeId node : ids(blamed, 1)) {
    if (blamed[node] == FrameId::none) blamed[node] = tree.frame[node];
  }
  return blamed;
}

struct BlamedLine {
  FrameId frame{};
  LeakLine line;
  /// By how much its memory changed at each time after the first moment, up to the last.
  std::vector<std::pair<std::int64_t, std::int64_t>> changes;
};

/// A spike may lie between two moments, so this follows every change.
std::int64_t most_held(BlamedLine& blamed) {
  // At one time, what is freed sorts before what is allocated.
  std::ranges::sort(blamed.changes);
  std::int64_t held = blamed.line.held.front();
  std::int64_t most = held;
  for (const auto& [time, change] : blamed.changes) most = std::max(most, held += change);
  return most;
}

std::vector<BlamedLine> held_by_line(const Analysis& analysis, const OwnFiles& own,
                                     const std::vector<std::int64_t>& moments) {
  const Profile& profile = analysis.profile();
  const SampleTable& samples = profile.samples;
  const auto allocated = std::ranges::find(profile.metrics, "alloc_space", &Metric::name);
  const bool knows_allocated =
      allocated != profile.metrics.end() && allocated->unit == analysis.metric().unit;
  const Column<NodeId, FrameId> blamed = blamed_frames(analysis, own);
  const Analysis by_line = analysis.at(Granularity::lines);
  Column<RowId, std::uint32_t> numbers(by_line.rows().size());
  std::vector<BlamedLine> lines;
  for (std::size_t s = 0; s < samples.size(); ++s) {
    if (!analysis.keeps(s)) continue;
    const FrameId frame = blamed[analysis.node_of(s)];
    std::uint32_t& number = numbers[by_line.rows().of(frame)];
    if (number == 0) {
      lines.push_back({frame});
      lines.back().line.held.resize(moments.size());
      number = static_cast<std::uint32_t>(lines.size());
    }
    auto& [line_frame, line, changes] = lines[number - 1];
    for (std::size_t i = 0; i < moments.size(); ++i) {
      if (samples.is_held_at(s, moments[i])) line.held[i] += samples.held[s];
    }
    const std::int64_t time = samples.time[s];
    const bool is_new = time > moments.front() && time <= moments.back();
    if (knows_allocated && is_new)
      line.allocated += samples.values[allocated - profile.metrics.begin()][s];
    if (!samples.is_held_at(s, is_new ? time : moments.front())) continue;
    if (is_new) changes.emplace_back(time, samples.held[s]);
    if (!samples.is_held_at(s, moments.back()))
      changes.emplace_back(time + samples.lifetime[s], -samples.held[s]);
  }
  for (BlamedLine& line : lines) line.line.most = most_held(line);
  return lines;
}

}  // namespace

Leaks find_leaks(const Analysis& in_any_metric, CurrentCode& code, const LeakOptions& options,
                 const std::optional<TimeRange>& within) {
  const Profile& profile = in_any_metric.profile();
  if (profile.metadata.held_metric.empty()) {
    throw bad_field("profile",
                    "finding a leak needs three or more heap profiles of one process, opened as a "
                    "series, or a profile that says when memory was freed, such as heaptrack's. A "
                    "program writes them with Python's Snapshot.dump, Java's jcmd JFR.dump, "
                    "Node.js's HeapProfiler.getSamplingProfile or jemalloc's lg_prof_interval, and "
                    "Go serves them at /debug/pprof/heap");
  }
  const Analysis analysis =
      in_any_metric.in_metric(find_metric(profile, profile.metadata.held_metric));
  Leaks result{summarize(analysis), leak_moments(analysis, within)};
  result.held.resize(result.moments.size());
  std::vector<BlamedLine> lines =
      held_by_line(analysis, code.recorded().own_files(analysis.stop()), result.moments);
  for (auto& [frame, line, changes] : lines) {
    std::ranges::transform(line.held, result.held, result.held.begin(), std::plus());
    const Growth growth = growth_of(line.held, line.allocated);
    line.trend = growth.trend;
    line.growth = growth.amount;
  }
  std::ranges::stable_sort(lines, std::greater(), [](const BlamedLine& blamed) {
    const LeakLine& line = blamed.line;
    return std::tuple(-static_cast<int>(line.trend), line.growth, line.allocated, line.most);
  });
  std::map<Trend, std::uint32_t> listed;
  for (auto& [frame, line, changes] : lines) {
    if (line.trend == Trend::steady) break;
    if (listed[line.trend]++ >= std::min(options.limit, kLongestPage)) {
      ++result.more;
      continue;
    }
    static_cast<Spot&>(line) = spot_of(analysis, code, Run::main, frame);
    result.lines.push_back(std::move(line));
  }
  return result;
}

}  // namespace emberline
