#include "core/view/metric_values.h"

#include "core/base/error.h"
#include "core/model/times.h"

namespace emberline {

MetricValues::MetricValues(const Profile& profile, const View& view, std::size_t metric)
    : values_(profile.samples.values[metric].data()),
      before_(profile.is_comparison() ? profile.samples.before[metric].data() : nullptr),
      base_range_(view.base_range),
      step_nanos_(step_nanos(profile.metrics[metric])) {
  const auto use = [&](const std::optional<TimeRange>& range, const std::string& field) {
    if (!range) return;
    require_times(profile, field);
    if (range->start > range->end) throw bad_field(field, "the time range ends before it starts");
    times_ = profile.samples.time.data();
  };
  use(view.time_range, "view.timeRange");
  use(view.base_range, "view.baseRange");
  if (view.time_range) range_ = *view.time_range;
  if (!view.base_range) return;
  if (!view.time_range)
    throw bad_field("view.baseRange", "a baseline range needs a time range to compare with");
  if (view.mean) throw bad_field("view.baseRange", "two time ranges cannot be compared as means");
}

}  // namespace emberline
