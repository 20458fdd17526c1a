#include "core/readers/perf/events.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/readers/perf/waits.h"

namespace emberline::perf {
namespace {

/// The events whose period is in nanoseconds. That of any other event is a count.
constexpr std::array kClockEvents{"cpu-clock", "task-clock", "sched:sched_stat_", "offcpu-time"};

/// How the names of the counters for one kind of core start: on Intel, Arm and Apple CPUs.
constexpr std::array kCoreKinds{"cpu_core/", "cpu_atom/", "cpu_lowpower/", "armv7_",
                                "armv8_",    "armv9_",    "apple_"};

template <std::size_t N>
bool starts_with_any(std::string_view text, const std::array<const char*, N>& prefixes) {
  return std::ranges::any_of(prefixes, [&](const char* start) { return text.starts_with(start); });
}

/// Returns `cycles:P` for `cpu_core/cycles/P`. Any other event is returned as it is, and so is a
/// raw one such as `cpu_core/event=0xc4/`, whose number means something else on each kind of core.
std::string on_all_cores(std::string_view event) {
  const std::size_t open = event.find('/');
  const std::size_t close = event.rfind('/');
  if (!starts_with_any(event, kCoreKinds) || close <= open + 1 || close == npos ||
      event.find("event=") != npos) {
    return std::string(event);
  }
  std::string name(event.substr(open + 1, close - open - 1));
  std::string_view modifiers = event.substr(close + 1);
  if (!modifiers.empty() && !modifiers.starts_with(':')) name += ':';
  return name.append(modifiers);
}

}  // namespace

Events::Event Events::add(std::string_view name, bool has_period) {
  count_ = samples_.count_metric();
  Event event{count_, count_};
  if (!name.empty() || has_period) {
    const std::string_view metric = name.empty()                         ? "period"
                                    : name == kOffCpuEvent && has_period ? kOffCpuMetric
                                                                         : name;
    const char* unit = has_period && starts_with_any(name, kClockEvents) ? "nanoseconds" : "count";
    event.sum = samples_.metric(on_all_cores(metric), unit);
    event.metric = samples_.metric(metric, unit);
  }
  if (names_.empty()) default_ = samples_.prefer(event.sum);
  names_.emplace_back(name);
  return event;
}

void Events::set_values(const std::string& event, std::optional<std::int64_t> period,
                        bool has_frames) {
  if (names_.empty() || event != last_name_) {
    last_name_ = event;
    last_ = events_.number(event, [&] { return add(event, period.has_value()); });
  }
  Event& known = events_[last_];
  known.has_frames = known.has_frames || has_frames;
  if (known.sum == default_) samples_.set(count_, 1);
  samples_.set(known.sum, period.value_or(1));
  samples_.set(known.metric, period.value_or(1));
}

void Events::report(Warnings& warnings) {
  for (const std::string& name : names_) {
    if (events_.get(name, [] { return Event{}; }).has_frames) continue;
    warnings.note("no sample" + (name.empty() ? "" : " of " + quoted_excerpt(name)) +
                  " has a frame, so no function has its cost; record with `perf record -g`, and "
                  "print with `perf script -F +ip,+sym,+dso`");
  }
}

}  // namespace emberline::perf
