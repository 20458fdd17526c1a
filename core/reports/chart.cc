#include "core/reports/chart.h"

#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/reports/flame_writer.h"
#include "core/reports/rows.h"
#include "core/reports/track.h"

namespace emberline {
namespace {

constexpr std::size_t kMostMatches = 500;

/// Where a search matches on a track.
struct TrackMatches {
  /// Whether each row matches, by `RowId`.
  std::vector<bool> rows;
  /// For each call path, the depths of its outermost and innermost match, or 0 if it has none.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> depths;

  std::size_t bytes() const { return bytes_of(depths); }
};

std::shared_ptr<const TrackMatches> matches_on(const Analysis& analysis, const Track& track,
                                               const Search& search) {
  const std::string name =
      "on" + std::to_string(track.thread().size()) + ":" + track.thread() + search_key(search);
  return analysis.cached<TrackMatches>(name, [&] {
    TrackMatches found{matching_rows(analysis.rows(), search)};
    for (const Track::Path& path : track.paths()) {
      auto depths = path.depth == 0 ? std::pair(0U, 0U) : found.depths[path.caller];
      if (found.rows[index_of(path.row)])
        depths = {depths.first == 0 ? path.depth : depths.first, path.depth};
      found.depths.push_back(depths);
    }
    return found;
  });
}

/// Lays out the chart level by level. Where runs are narrow, it looks at only one sample every half
/// pixel, so the work depends on the size of the screen and not on the number of samples.
class ChartLayout {
 public:
  ChartLayout(const Track& track, const TrackMatches* matches, FlameWriter& out)
      : track_(track), matches_(matches), out_(out) {}

  /// Returns the cost of each box that was added.
  std::vector<std::int64_t> run(const std::stop_token& stop) && {
    if (out_.wants(0)) {
      out_.add_box({.total = {track_.duration()}}, RowId::root, 0, false);
      costs_.push_back(track_.cost({0, track_.size()}));
    }
    const std::uint32_t first = track_.after(out_.left());
    // A box that reaches into the viewport keeps its full extent, but its children are looked for
    // only among the samples in the viewport.
    in_sight_ = {first, std::max(first, std::min(track_.after(out_.right()) + 1, track_.size()))};
    std::vector<Track::Run> parents{in_sight_};
    for (depth_ = 1; !parents.empty(); ++depth_) {
      throw_if_stopped(stop);
      drawn_.clear();
      for (const Track::Run& parent : parents) add_children(parent);
      parents.swap(drawn_);
    }
    return std::move(costs_);
  }

 private:
  /// Adds the boxes at `depth_` that lie within `parent`. A hole is a sample whose stack is too
  /// short to reach this level.
  void add_children(const Track::Run& parent) {
    const std::uint32_t last = std::min(parent.last, in_sight_.last);
    // The narrow runs since the last wide box, hole or visible pause. They are drawn as one box.
    Track::Run rest;
    for (std::uint32_t at = std::max(parent.first, in_sight_.first); at < last;) {
      const bool is_hole = track_.paths()[track_.path_of(at)].depth < depth_;
      const Track::Run run = is_hole ? Track::Run{at, at + 1} : track_.run(at, depth_);
      const Span span = track_.span(run);
      const bool is_wide = span.width >= out_.narrowest();
      const bool after_pause = rest.last > 0 && span.start - end_of(rest) > 2 * out_.narrowest();
      if (is_wide && rest.last > 0 && !after_pause) rest.last = run.first;
      if (is_hole || is_wide || after_pause) add_rest(std::exchange(rest, {}));
      if (is_wide && !is_hole) add_box(run, span);
      if (!is_wide && !is_hole) rest = {rest.last > 0 ? rest.first : run.first, run.last};
      // The last sample is always probed: its run may be wide beyond the viewport.
      const std::uint32_t probe = std::min(track_.after(span.start + out_.narrowest()), last - 1);
      at = is_wide ? run.last : std::max(run.last, probe);
    }
    add_rest(rest);
  }

  std::int64_t end_of(const Track::Run& run) const {
    const Span span = track_.span(run);
    return span.start + span.width;
  }

  void add_box(const Track::Run& run, const Span& span) {
    drawn_.push_back(run);
    if (!out_.wants(depth_)) return;
    const Track::Path& path = track_.paths()[track_.ancestor(track_.path_of(run.first), depth_)];
    out_.add_box({depth_, span.start, {span.width}}, path.row, path.flags,
                 matches_ != nullptr && matches_->rows[index_of(path.row)]);
    costs_.push_back(track_.cost(run));
  }

  /// Adds one box for a stretch of narrow runs, unless it is empty.
  void add_rest(const Track::Run& run) {
    if (run.last <= run.first || !out_.wants(depth_)) return;
    bool hides_match = false;
    for (auto at = run.first; matches_ != nullptr && at < run.last && !hides_match; ++at) {
      hides_match = matches_->depths[track_.path_of(at)].second >= depth_;
    }
    const Span span = track_.span(run);
    out_.add_rest({depth_, span.start, {span.width}}, run.last - run.first, hides_match);
    costs_.push_back(0);
  }

  const Track& track_;
  const TrackMatches* matches_;
  FlameWriter& out_;
  Track::Run in_sight_;
  std::uint32_t depth_ = 0;
  /// The wide boxes of the current level, which are the parents of the next.
  std::vector<Track::Run> drawn_;
  std::vector<std::int64_t> costs_;
};

}  // namespace

Flame chart(const Analysis& analysis, const ChartThread& thread, const FlameOptions& options) {
  const auto track = Track::of(analysis, thread);
  const auto matches =
      options.search.text.empty() ? nullptr : matches_on(analysis, *track, options.search);
  FlameWriter out(analysis, options, track->duration());
  std::vector<std::int64_t> costs = ChartLayout(*track, matches.get(), out).run(analysis.stop());
  Flame drawn = std::move(out).finish();
  drawn.boxes.cost = std::move(costs);
  return drawn;
}

ChartBox chart_box(const Analysis& analysis, const ChartThread& thread, const BoxAt& at) {
  const auto track = Track::of(analysis, thread);
  if (at.depth == 0)
    return {{0, track->duration()}, track->thread(), {}, track->cost({0, track->size()})};
  const std::uint32_t sample = track->after(at.offset);
  if (sample == track->size() || track->span({sample, sample + 1}).start > at.offset ||
      track->paths()[track->path_of(sample)].depth < at.depth) {
    throw bad_field("at", "there is no box at that depth and time");
  }
  const Track::Run run = track->run(sample, at.depth);
  ChartBox box{track->span(run), track->thread(), {}, track->cost(run)};
  for (auto path = track->ancestor(track->path_of(sample), at.depth); path != 0;
       path = track->paths()[path].caller) {
    box.path.push_back(analysis.rows().key(track->paths()[path].row));
  }
  std::ranges::reverse(box.path);
  return box;
}

ChartMatches chart_matches(const Analysis& analysis, const ChartThread& thread,
                           const Search& search, const std::optional<Span>& range) {
  const auto track = Track::of(analysis, thread);
  const Span within = clipped(range.value_or(Span{0, track->duration()}), track->duration());
  ChartMatches result;
  if (search.text.empty()) return result;
  const auto matches = matches_on(analysis, *track, search);
  const auto keep_longest = [&] {
    if (result.boxes.size() <= kMostMatches) return;
    std::ranges::nth_element(result.boxes, result.boxes.begin() + kMostMatches, std::greater(),
                             &Span::width);
    result.boxes.resize(kMostMatches);
    result.more = true;
  };
  for (std::uint32_t at = track->after(within.start); at < track->size();) {
    if (track->span({at, at + 1}).start >= within.start + within.width) break;
    const std::uint32_t depth = matches->depths[track->path_of(at)].first;
    if (depth == 0) {
      ++at;
      continue;
    }
    const Track::Run run = track->run(at, depth);
    result.boxes.push_back({track->span(run), depth});
    result.matched += overlap(result.boxes.back(), within);
    if (result.boxes.size() > 16 * kMostMatches) keep_longest();
    at = run.last;
  }
  keep_longest();
  std::ranges::sort(result.boxes, {}, &Span::start);
  return result;
}

}  // namespace emberline
