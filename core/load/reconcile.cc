#include "core/load/reconcile.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/units.h"

namespace emberline {
namespace {

std::vector<std::string> metric_names(const Profile& profile) {
  std::vector<std::string> names;
  names.reserve(profile.metrics.size());
  for (const Metric& metric : profile.metrics) names.push_back(metric.name);
  return names;
}

bool has(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

std::vector<std::string> common_metrics(const std::vector<NamedProfile>& inputs) {
  std::vector<std::string> common = metric_names(inputs.front().profile);
  std::vector<std::string> lists;
  for (const NamedProfile& input : inputs) {
    const std::vector<std::string> names = metric_names(input.profile);
    std::erase_if(common, [&](const std::string& name) { return !has(names, name); });
    lists.push_back(input.name + " has " + join(names, ", "));
  }
  if (common.empty())
    throw bad_input("the profiles have no metric in common: " + join(lists, "; "));
  return common;
}

/// Leaves `input` with just the metrics in `wanted`, in that order.
void keep_metrics(NamedProfile& input, const std::vector<std::string>& wanted, Warnings& warnings) {
  Profile& profile = input.profile;
  const std::vector<std::string> names = metric_names(profile);
  if (names == wanted) return;
  const auto select = [&](auto& columns) {
    std::remove_reference_t<decltype(columns)> kept;
    for (const std::string& name : wanted) {
      kept.push_back(columns[std::ranges::find(names, name) - names.begin()]);
    }
    columns = std::move(kept);
  };
  select(profile.metrics);
  select(profile.samples.values);
  if (profile.is_comparison()) select(profile.samples.before);
  if (!has(wanted, profile.metadata.default_metric)) profile.metadata.default_metric = wanted[0];
  for (const std::string& name : names) {
    if (!has(wanted, name)) {
      warnings.note("the metric " + name + " is left out, since not every profile has it");
    }
  }
}

/// Returns what a stored value of 1 means in the base unit, such as 1e6 (nanoseconds) for a metric
/// in milliseconds.
double unit_size(const Metric& metric) {
  const std::optional<Unit> unit = find_unit(metric.unit);
  return (unit ? unit->size : 1) / static_cast<double>(metric.scale);
}

/// Returns the metric with the smallest unit among those that `get` picks from the inputs. Throws
/// if they differ in name or cannot be converted; `what` names the quantity in that message.
template <class Get>
Metric finest(const std::vector<NamedProfile>& inputs, std::string_view what, Get get) {
  const NamedProfile* best = nullptr;
  for (const NamedProfile& input : inputs) {
    const Metric& metric = get(input.profile);
    // Most formats give no period.
    if (metric.name.empty() && metric.unit.empty()) continue;
    const Metric& other = best != nullptr ? get(best->profile) : metric;
    const auto a = find_unit(metric.unit);
    const auto b = find_unit(other.unit);
    const bool converts = metric.unit == other.unit || (a && b && a->family == b->family);
    if (metric.name != other.name || !converts) {
      throw bad_input(
          fmt::format("the profiles differ in their {}: {} has {} in {}, {} has {} in {}", what,
                      best->name, other.name, other.unit, input.name, metric.name, metric.unit));
    }
    if (best == nullptr || unit_size(metric) < unit_size(other)) best = &input;
  }
  return best != nullptr ? get(best->profile) : Metric{};
}

std::int64_t scaled(std::int64_t value, double ratio) {
  const double result = std::round(static_cast<double>(value) * ratio);
  if (!(std::abs(result) < 0x1p63)) {
    throw bad_input("a value does not fit a 64-bit number once it is scaled to match the others");
  }
  return static_cast<std::int64_t>(result);
}

}  // namespace

void rescale(NamedProfile& input, const std::vector<double>& ratios, Warnings& warnings) {
  if (std::ranges::all_of(ratios, [](double ratio) { return ratio == 1; })) return;
  SampleTable& samples = input.profile.samples;
  std::size_t dropped = 0;
  for (std::size_t s = 0; s < samples.size(); ++s) {
    bool keep = false;
    bool has_unscaled_value = false;
    for (std::size_t m = 0; m < ratios.size(); ++m) {
      std::int64_t& value = samples.values[m][s];
      if (ratios[m] == 1) {
        has_unscaled_value |= value != 0;
        continue;
      }
      keep |= (value = scaled(value, ratios[m])) != 0;
      if (!samples.before.empty()) samples.before[m][s] = scaled(samples.before[m][s], ratios[m]);
    }
    if (keep || !has_unscaled_value) continue;
    ++dropped;
    for (auto& column : samples.values) column[s] = 0;
    for (auto& column : samples.before) column[s] = 0;
  }
  if (dropped > 0) {
    warnings.note(
        fmt::format("{}: {} samples are left out, as pprof does, since they are 0 in "
                    "every metric that was rescaled",
                    input.name, dropped));
  }
}

void reconcile(std::vector<NamedProfile>& inputs, Warnings& warnings) {
  const std::vector<std::string> names = common_metrics(inputs);
  for (NamedProfile& input : inputs) keep_metrics(input, names, warnings);

  const Metric period = finest(
      inputs, "sampling", [](const Profile& p) -> const Metric& { return p.metadata.period_type; });
  std::vector<Metric> metrics;
  metrics.reserve(names.size());
  for (std::size_t m = 0; m < names.size(); ++m) {
    metrics.push_back(
        finest(inputs, "units", [m](const Profile& p) -> const Metric& { return p.metrics[m]; }));
    for (const NamedProfile& input : inputs)
      metrics[m].has_times &= input.profile.metrics[m].has_times;
  }

  for (NamedProfile& input : inputs) {
    Metadata& metadata = input.profile.metadata;
    metadata.period = scaled(metadata.period, unit_size(metadata.period_type) / unit_size(period));
    metadata.period_type = period;
    std::vector<double> ratios;
    ratios.reserve(names.size());
    for (std::size_t m = 0; m < names.size(); ++m) {
      ratios.push_back(unit_size(input.profile.metrics[m]) / unit_size(metrics[m]));
    }
    rescale(input, ratios, warnings);
    input.profile.metrics = metrics;
  }
}

void add_missing_metrics(std::vector<NamedProfile>& inputs) {
  std::vector<Metric> all;
  for (const NamedProfile& input : inputs) {
    for (const Metric& metric : input.profile.metrics) {
      if (std::ranges::count(all, metric.name, &Metric::name) == 0) all.push_back(metric);
    }
  }
  for (NamedProfile& input : inputs) {
    for (const Metric& metric : all) {
      if (has(metric_names(input.profile), metric.name)) continue;
      input.profile.metrics.push_back(metric);
      input.profile.samples.values.emplace_back(input.profile.samples.size());
    }
  }
}

}  // namespace emberline
