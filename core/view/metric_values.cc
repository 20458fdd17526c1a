#include "core/view/metric_values.h"

#include "core/base/error.h"
#include "core/model/metrics.h"
#include "core/model/times.h"

namespace emberline {

MetricValues::MetricValues(const Profile& profile, const View& view, std::size_t metric)
    : values_(profile.samples.values[metric].data()),
      before_(profile.is_comparison() ? profile.samples.before[metric].data() : nullptr),
      base_range_(view.base_range),
      step_nanos_(step_nanos(profile.metrics[metric])) {
  const auto use = [&](const std::optional<TimeRange>& range, const std::string& field) {
    if (!range) return;
    require_times(profile, find_metric(profile, view.metric), field);
    if (range->start > range->end) throw bad_field(field, "the time range ends before it starts");
    times_ = profile.samples.time.data();
  };
  use(view.time_range, "view.timeRange");
  use(view.base_range, "view.baseRange");
  if (view.time_range) range_ = *view.time_range;
  if (!profile.metrics[metric].has_times) {
    range_ = {};
    if (base_range_) base_range_ = range_;
  }
  if (view.held_at) hold_at(profile, metric, *view.held_at);
  if (!view.base_range) return;
  if (!view.time_range)
    throw bad_field("view.baseRange", "a baseline range needs a time range to compare with");
  if (view.mean) throw bad_field("view.baseRange", "two time ranges cannot be compared as means");
}

void MetricValues::hold_at(const Profile& profile, std::size_t metric, std::int64_t moment) {
  if (profile.metadata.held_metric.empty()) {
    throw bad_field("view.heldAt",
                    "this profile does not say when memory was freed, so it cannot show what was "
                    "held at a moment");
  }
  if (moment < 0) throw bad_field("view.heldAt", "the moment cannot be before 0");
  held_in_ = &profile.samples;
  held_at_ = moment;
  if (profile.metrics[metric].name == profile.metadata.held_metric)
    values_ = profile.samples.held.data();
}

}  // namespace emberline
