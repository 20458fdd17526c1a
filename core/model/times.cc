#include "core/model/times.h"

#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/units.h"

namespace emberline {

double step_nanos(const Metric& metric) {
  const std::optional<Unit> unit = find_unit(metric.unit);
  if (!unit || unit->family != UnitFamily::time) return 0;
  return unit->size / static_cast<double>(metric.scale);
}

void require_times(const Profile& profile, std::size_t metric, const std::string& field) {
  if (profile.samples.time.empty())
    throw bad_field(field,
                    "this profile's samples have no times, so it has no timeline or time ranges");
  if (!profile.metrics[metric].has_times) {
    throw bad_field(field, "the profiler summed " + printable(profile.metrics[metric].name) +
                               " over the whole run, so it has no timeline or time ranges");
  }
}

bool has_only_order(const Metadata& metadata) {
  return metadata.format == "speedscope" &&
         (metadata.writer.starts_with("py-spy") || metadata.writer.starts_with("rbspy"));
}

std::int64_t end_time(const Profile& profile) {
  const SampleTable& samples = profile.samples;
  std::int64_t end = samples.time.empty() ? 0 : std::ranges::max(samples.time) + 1;
  for (std::size_t m = 0; m < profile.metrics.size(); ++m) {
    const double step = profile.metrics[m].has_times ? step_nanos(profile.metrics[m]) : 0;
    for (std::size_t s = 0; step > 0 && s < samples.time.size(); ++s) {
      const double length =
          std::clamp(static_cast<double>(samples.values[m][s]) * step, 0.0, kLongestTime);
      // This rounds up without calling `std::ceil`, which is slow over millions of samples.
      const auto whole = static_cast<std::int64_t>(length);
      end = std::max(end, samples.time[s] + whole + (static_cast<double>(whole) < length ? 1 : 0));
    }
  }
  for (std::size_t s = 0; s < samples.lifetime.size(); ++s) {
    if (samples.lifetime[s] != kNeverFreed)
      end = std::max(end, samples.time[s] + samples.lifetime[s] + 1);
  }
  return end;
}

Threads::Threads(const Profile& profile) {
  const StringPool& strings = profile.symbols.strings;
  std::map<std::string, std::uint32_t> known;
  for (const LabelSetId set : profile.label_sets.all()) {
    Thread thread;
    for (const Label& label : profile.label_sets[set]) {
      const std::string_view key = strings[label.key];
      std::string* part = key == "thread"    ? &thread.name
                          : key == "process" ? &thread.process
                          : key == "tid"     ? &thread.tid
                                             : nullptr;
      if (part == nullptr) continue;
      *part = label.is_number() ? std::to_string(label.number) : std::string(strings[label.text]);
    }
    thread.id = (thread.process.empty() ? "" : thread.process + "/") + thread.name +
                (thread.tid.empty() ? "" : "#" + thread.tid);
    const auto [entry, is_new] =
        known.try_emplace(thread.id, static_cast<std::uint32_t>(all.size()));
    if (is_new) all.push_back(std::move(thread));
    of.add(entry->second);
  }
}

}  // namespace emberline
