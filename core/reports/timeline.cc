#include "core/reports/timeline.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/error.h"
#include "core/model/metric_names.h"
#include "core/reports/thread_samples.h"
#include "core/reports/time_split.h"
#include "core/view/metric_values.h"

namespace emberline {
namespace {

constexpr std::uint32_t kMostSlices = 10'000;
/// Limits the number of threads times the number of slices on one page.
constexpr std::size_t kMostNumbers = 1'000'000;

/// Returns one thread's cost in each slice. In a metric of time, a sample's cost is spread evenly
/// over its duration. In any other metric, it all goes to the slice where the sample starts.
std::vector<std::int64_t> activity_of(const Analysis& analysis, const ThreadSamples::Entry& thread,
                                      const Span& range, std::uint32_t slices) {
  const MetricValues values = analysis.values(analysis.metric_index());
  const double slices_per_nano = slices / static_cast<double>(range.width);
  const double slices_per_step = step_nanos(analysis.metric()) * slices_per_nano;
  std::vector<double> sums(slices + 1);
  // A difference array: its prefix sums say how many samples cover each slice completely. This way
  // a long sample takes no more work than a short one.
  std::vector<std::int32_t> covering(slices + 1);
  for (const std::uint32_t s : thread.samples) {
    const auto cost = static_cast<double>(values.weight(s).width());
    const std::int64_t since = analysis.profile().samples.time[s] - range.start;
    const double begins = static_cast<double>(since) * slices_per_nano;
    const double ends = begins + cost * slices_per_step;
    if (since > range.width || (since < 0 && ends <= 0)) continue;
    const double start = std::max(begins, 0.0);
    const double end = std::min<double>(ends, slices);
    const auto first = std::min(static_cast<std::uint32_t>(start), slices - 1);
    const auto last = static_cast<std::uint32_t>(end);
    if (last <= first || slices_per_step == 0) {
      sums[first] += since < 0 ? end / slices_per_step : cost;
      continue;
    }
    sums[first] += (first + 1 - start) / slices_per_step;
    sums[last] += (end - last) / slices_per_step;
    ++covering[first + 1];
    --covering[last];
  }
  std::vector<std::int64_t> activity(slices);
  std::int32_t open = 0;
  for (std::uint32_t i = 0; i < slices; ++i) {
    open += covering[i];
    const double sum = std::round(sums[i] + (open > 0 ? open / slices_per_step : 0));
    activity[i] =
        sum < static_cast<double>(thread.total) ? static_cast<std::int64_t>(sum) : thread.total;
  }
  return activity;
}

/// Finds the part of a thread's wall time that was running.
class RunningPart {
 public:
  RunningPart(const Analysis& wall, const Span& range) : range_(range) {
    if (time_kind(wall.metric()) == TimeKind::wall) splitter_ = TimeSplitter::of(wall);
    if (splitter_ && !splitter_->second.metric().has_times) splitter_.reset();
    if (!splitter_) return;
    samples_ = ThreadSamples::of(splitter_->second);
    for (const ThreadSamples::Entry& entry : samples_->threads) by_id_[entry.thread.id] = &entry;
  }

  std::optional<std::vector<std::int64_t>> of(const Thread& thread,
                                              std::vector<std::int64_t> wall) const {
    if (!splitter_) return std::nullopt;
    const auto slices = static_cast<std::uint32_t>(wall.size());
    const auto entry = by_id_.find(thread.id);
    const std::vector<std::int64_t> other =
        entry == by_id_.end() ? std::vector<std::int64_t>(slices)
                              : activity_of(splitter_->second, *entry->second, range_, slices);
    const double step = step_nanos(splitter_->first.metric());
    for (std::uint32_t i = 0; i < slices; ++i) {
      const double running =
          static_cast<double>(splitter_->split(wall[i], other[i]).running) / step;
      if (running < static_cast<double>(wall[i])) wall[i] = std::llround(running);
    }
    return wall;
  }

 private:
  Span range_;
  std::optional<TimeSplitter> splitter_;
  std::shared_ptr<const ThreadSamples> samples_;
  std::map<std::string_view, const ThreadSamples::Entry*> by_id_;
};

/// Whether the metric is what was held at some moment, as opposed to what was ever allocated.
bool shows_held_memory(const Analysis& analysis) {
  const std::string& held = analysis.profile().metadata.held_metric;
  const std::string& name = analysis.metric().name;
  return !held.empty() && (name == held || name == "peak_space" || name == "leaked_space");
}

/// The part of a timeline that is the same on every page, and so is cached.
struct WholeActivity {
  std::vector<std::int64_t> activity;
  std::int64_t peak = 0;
  std::optional<std::vector<std::int64_t>> running;

  std::size_t bytes() const { return 2 * bytes_of(activity); }
};

}  // namespace

Timeline timeline(const Analysis& analysis, const TimelineOptions& options) {
  if (options.width == 0 || options.width > kMostSlices) {
    throw bad_field("width", "the timeline's width must be from 1 to 10,000");
  }
  if (options.range && (options.range->start < 0 || options.range->width <= 0)) {
    throw bad_field("range", "the range cannot start before 0, and its width must be above 0");
  }
  const auto samples = ThreadSamples::of(analysis);
  const Span range = options.range.value_or(Span{0, samples->duration});
  const auto activity = [&](const ThreadSamples::Entry& thread) {
    throw_if_stopped(analysis.stop());
    return activity_of(analysis, thread, range, options.width);
  };
  const RunningPart running(analysis, range);
  const std::string name = "timeline" + std::to_string(options.width) + "," +
                           std::to_string(range.start) + "," + std::to_string(range.width);
  const auto overview = analysis.cached<WholeActivity>(name, [&] {
    WholeActivity all{std::vector<std::int64_t>(options.width)};
    for (const ThreadSamples::Entry& thread : samples->threads) {
      const std::vector<std::int64_t> own = activity(thread);
      std::ranges::transform(own, all.activity, all.activity.begin(), std::plus());
      all.peak = std::max(all.peak, std::ranges::max(own));
      if (const auto part = running.of(thread.thread, own)) {
        if (!all.running) all.running.emplace(options.width);
        std::ranges::transform(*part, *all.running, all.running->begin(), std::plus());
      }
    }
    return all;
  });

  Timeline result{summarize(analysis), samples->duration, overview->activity,
                  static_cast<std::uint32_t>(samples->threads.size()), overview->peak};
  const std::size_t rows = std::min<std::size_t>(options.row_count, kMostNumbers / options.width);
  const std::size_t last = std::min(samples->threads.size(), options.first_row + rows);
  for (std::size_t i = options.first_row; i < last; ++i) {
    const ThreadSamples::Entry& thread = samples->threads[i];
    const std::vector<std::int64_t> own = activity(thread);
    result.threads.push_back({thread.thread, thread.total, own, running.of(thread.thread, own)});
  }
  result.running = overview->running;
  if (shows_held_memory(analysis)) result.held = held_timeline(analysis, range, options.width);
  return result;
}

}  // namespace emberline
