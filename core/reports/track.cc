#include "core/reports/track.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/stack_builder.h"
#include "core/reports/thread_samples.h"
#include "core/view/metric_values.h"

namespace emberline {
namespace {

/// The fan-out of the tree of minimums in `Track::shared_`.
constexpr std::uint32_t kFan = 16;
/// A sample is stretched to meet the next one if that starts within this many times its length.
constexpr std::int64_t kLongestPause = 4;

/// Estimates the median time from one sample to the next, from at most 4,096 of the gaps.
std::int64_t usual_gap(const std::vector<std::int64_t>& starts) {
  std::vector<std::int64_t> gaps;
  for (std::size_t i = 1; i < starts.size(); i += 1 + starts.size() / 4096) {
    if (starts[i] > starts[i - 1]) gaps.push_back(starts[i] - starts[i - 1]);
  }
  if (gaps.empty()) return 1;
  const auto middle = gaps.begin() + (std::ssize(gaps) - 1) / 2;
  std::ranges::nth_element(gaps, middle);
  return *middle;
}

/// Returns the ids of the threads that `text` stands for: the one with that id, or else all with
/// that name. Throws if there is none.
std::set<std::string> threads_called(const Profile& profile, const std::string& text) {
  std::set<std::string> ids;
  const Threads known(profile);
  for (const Thread& thread : known.all) {
    if (thread.id == text) return {text};
    if (thread.name == text) ids.insert(thread.id);
  }
  if (ids.empty()) throw bad_field("thread", "the profile has no thread " + quoted_excerpt(text));
  return ids;
}

}  // namespace

std::shared_ptr<const Track> Track::of(const Analysis& analysis, const ChartThread& thread) {
  return analysis.cached<Track>(thread.thread ? "track=" + *thread.thread : "track", [&] {
    const auto all = ThreadSamples::of(analysis);
    const auto wanted = thread.thread ? threads_called(analysis.profile(), *thread.thread)
                                      : std::set<std::string>();
    const auto found = std::ranges::find_if(all->threads, [&](const ThreadSamples::Entry& entry) {
      return !thread.thread || wanted.contains(entry.thread.id);
    });
    Track track;
    track.duration_ = all->duration;
    if (found != all->threads.end()) {
      track.thread_ = found->thread.id;
      track.find_paths(analysis, found->samples);
      track.place(analysis, found->samples);
      throw_if_stopped(analysis.stop());
    } else if (thread.thread) {
      // A thread that exists but has lost all its samples to a filter gets an empty track.
      track.thread_ = *wanted.begin();
    }
    track.index_runs();
    return track;
  });
}

/// Fills `paths_` and `path_of_`. Each node of the frame tree is visited at most once.
void Track::find_paths(const Analysis& analysis, const std::vector<std::uint32_t>& samples) {
  const FrameTree& tree = analysis.tree();
  // Nodes whose frames have the same rows are one call path. A `StackBuilder` merges them, with row
  // ids standing in for locations.
  StackBuilder merged;
  Column<NodeId, StackId> known(tree.size());
  std::vector<NodeId> missing;
  path_of_.reserve(samples.size());
  for (const std::uint32_t s : samples) {
    const NodeId leaf = analysis.node_of(s);
    for (NodeId node = leaf; node != NodeId::root && known[node] == StackId::empty;) {
      missing.push_back(std::exchange(node, tree.parent[node]));
    }
    for (; !missing.empty(); missing.pop_back()) {
      const NodeId node = missing.back();
      const RowId id = analysis.rows().of(tree.frame[node]);
      const std::uint32_t caller = index_of(known[tree.parent[node]]);
      known[node] = merged.push(StackId{caller}, LocationId{index_of(id)});
      if (index_of(known[node]) == paths_.size()) {
        // These are skew-binary jump pointers. If the caller's jump and the jump after it have the
        // same length, the new path jumps over both. Otherwise it jumps only to its caller.
        const Path& up = paths_[caller];
        const Path& far = paths_[up.jump];
        const bool joins = up.depth - far.depth == far.depth - paths_[far.jump].depth;
        paths_.push_back({caller, joins ? far.jump : caller, up.depth + 1, id});
      }
      paths_[index_of(known[node])].flags |= tree.flags[tree.frame[node]];
    }
    path_of_.push_back(index_of(known[leaf]));
  }
}

/// Fills `starts_`, `ends_` and `cost_before_`. A sample lasts as long as its value in a metric of
/// time, and for the usual gap in any other metric, but never past the start of the next sample.
void Track::place(const Analysis& analysis, const std::vector<std::uint32_t>& samples) {
  const Profile& profile = analysis.profile();
  starts_.reserve(samples.size());
  ends_.reserve(samples.size());
  cost_before_.reserve(samples.size() + 1);
  for (const std::uint32_t s : samples) starts_.push_back(profile.samples.time[s]);

  const MetricValues values = analysis.values(analysis.metric_index());
  const double step = step_nanos(analysis.metric());
  const std::int64_t gap = usual_gap(starts_);
  // A sampler's clock jitters and threads are pre-empted, so short gaps between samples are closed.
  // A profile of traced spans has exact times, and keeps its gaps.
  const bool is_sampled =
      step == 0 || std::ranges::count(profile.metrics, "samples", &Metric::name) > 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::int64_t value = values.weight(samples[i]).width();
    cost_before_.push_back(cost_before_.back() + value);
    const double nanos = static_cast<double>(value) * step;
    const std::int64_t length =
        step == 0 ? gap : static_cast<std::int64_t>(std::min(nanos, kLongestTime));
    const std::int64_t room = (i + 1 < samples.size() ? starts_[i + 1] : duration_) - starts_[i];
    const bool bridges = is_sampled && i + 1 < samples.size() && room / kLongestPause <= length;
    const bool reaches = room <= length || bridges;
    ends_.push_back(starts_[i] + (reaches ? room : length));
  }
}

std::uint32_t Track::ancestor(std::uint32_t path, std::uint32_t depth) const {
  while (paths_[path].depth > depth) {
    const Path& here = paths_[path];
    path = paths_[here.jump].depth >= depth ? here.jump : here.caller;
  }
  return path;
}

/// Returns the depth of the lowest common ancestor of two paths.
std::uint32_t Track::shared_depth(std::uint32_t a, std::uint32_t b) const {
  a = ancestor(a, paths_[b].depth);
  b = ancestor(b, paths_[a].depth);
  while (a != b) {
    const bool far = paths_[a].jump != paths_[b].jump;
    a = far ? paths_[a].jump : paths_[a].caller;
    b = far ? paths_[b].jump : paths_[b].caller;
  }
  return paths_[a].depth;
}

void Track::index_runs() {
  // The extra entry stays 0, and so ends the last run.
  std::vector<std::uint32_t>& shared = shared_.emplace_back(size() + 1);
  for (std::uint32_t i = 1; i < size(); ++i) {
    if (ends_[i - 1] == starts_[i]) shared[i] = shared_depth(path_of_[i - 1], path_of_[i]);
  }
  while (shared_.back().size() > kFan) {
    std::vector<std::uint32_t> least((shared_.back().size() + kFan - 1) / kFan, UINT32_MAX);
    for (std::size_t i = 0; i < shared_.back().size(); ++i) {
      least[i / kFan] = std::min(least[i / kFan], shared_.back()[i]);
    }
    shared_.push_back(std::move(least));
  }
}

Track::Run Track::run(std::uint32_t sample, std::uint32_t depth) const {
  // Finds the nearest entry of level 0 that is less than `depth`, from `at` in one direction. The
  // search climbs a level whenever it enters a new block, and descends into the first block whose
  // minimum is small enough. It always ends, because the first and last entries are 0.
  const auto find_break = [&](std::uint32_t at, bool forward) {
    const std::uint32_t step = forward ? 1 : UINT32_MAX;
    const std::uint32_t entry = forward ? 0 : kFan - 1;
    std::size_t level = 0;
    while (level > 0 || shared_[0][at] >= depth) {
      if (shared_[level][at] < depth) {
        --level;
        at = std::min(at * kFan + entry, static_cast<std::uint32_t>(shared_[level].size() - 1));
      } else if (at += step; at % kFan == entry && level + 1 < shared_.size()) {
        ++level;
        at /= kFan;
      }
    }
    return at;
  };
  return {find_break(sample, false), find_break(sample + 1, true)};
}

std::uint32_t Track::after(std::int64_t time) const {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(ends_, time) - ends_.begin());
}

std::size_t Track::bytes() const {
  return bytes_of(paths_) + bytes_of(path_of_) + 3 * bytes_of(starts_) + bytes_of(shared_[0]);
}

}  // namespace emberline
