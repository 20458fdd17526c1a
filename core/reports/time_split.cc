#include "core/reports/time_split.h"

#include <algorithm>

#include "core/model/metric_names.h"
#include "core/model/times.h"

namespace emberline {
namespace {

std::int64_t in_nanos(const Analysis& analysis, std::int64_t value) {
  const double step = step_nanos(analysis.metric());
  if (step == 1) return std::max<std::int64_t>(value, 0);
  return static_cast<std::int64_t>(
      std::clamp(static_cast<double>(value) * step, 0.0, kLongestTime));
}

}  // namespace

std::optional<TimeSplitter> TimeSplitter::of(const Analysis& analysis) {
  const TimeKind shown = time_kind(analysis.metric());
  if (shown == TimeKind::none || analysis.weights().has_before() || analysis.view().mean)
    return std::nullopt;
  const auto find = [&](TimeKind kind) {
    const auto metric =
        kind == shown ? analysis.metric_index() : find_time_metric(analysis.profile(), kind);
    const bool fits_view =
        !metric || !analysis.view().time_range || analysis.profile().metrics[*metric].has_times;
    return fits_view ? metric : std::nullopt;
  };
  const auto running = find(TimeKind::running);
  const auto first = find(TimeKind::wall) ? find(TimeKind::wall) : running;
  const auto second = find(TimeKind::waiting) ? find(TimeKind::waiting) : running;
  if (!first || !second || first == second) return std::nullopt;
  return TimeSplitter{analysis.in_metric(*first), analysis.in_metric(*second)};
}

TimeSplit TimeSplitter::split(std::int64_t in_first, std::int64_t in_second) const {
  const std::int64_t whole = in_nanos(first, in_first);
  const std::int64_t other = in_nanos(second, in_second);
  if (time_kind(first.metric()) == TimeKind::running) return {whole, other};
  const std::int64_t part = std::min(other, whole);
  if (time_kind(second.metric()) == TimeKind::running) return {part, whole - part};
  return {whole - part, part};
}

}  // namespace emberline
