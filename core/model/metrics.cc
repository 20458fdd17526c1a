#include "core/model/metrics.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "core/base/error.h"
#include "core/base/text.h"

namespace emberline {
namespace {

/// Returns the metric's index, or the number of metrics if none has this name.
std::size_t metric_named(const Profile& profile, std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(profile.metrics, name, &Metric::name) -
                                  profile.metrics.begin());
}

/// For each label set, 1 if it marks a sample of a comparison's baseline, and otherwise 0.
Column<LabelSetId, std::uint8_t> base_sets(const Profile& profile) {
  Column<LabelSetId, std::uint8_t> is_base(profile.label_sets.all().size());
  const auto key = profile.symbols.strings.find(kBaseLabel);
  const auto text = profile.symbols.strings.find("true");
  if (!key || !text) return is_base;
  for (const LabelSetId set : profile.label_sets.all()) {
    const auto labels = profile.label_sets[set];
    is_base[set] = std::ranges::find(labels, Label{*key, *text}) != labels.end() ? 1 : 0;
  }
  return is_base;
}

}  // namespace

std::size_t default_metric(const Profile& profile) {
  const std::string& name = profile.metadata.default_metric;
  const std::size_t last = profile.metrics.size() - 1;
  return name.empty() ? last : std::min(metric_named(profile, name), last);
}

std::size_t find_metric(const Profile& profile, const std::string& name) {
  if (name.empty()) return default_metric(profile);
  const std::size_t count = profile.metrics.size();
  std::size_t index = metric_named(profile, name);
  if (index == count && name.starts_with("inuse_")) index = metric_named(profile, name.substr(6));
  if (index == count && std::ranges::all_of(name, [](char c) { return c >= '0' && c <= '9'; })) {
    std::from_chars(name.data(), name.data() + name.size(), index);
  }
  if (index < count) return index;

  std::vector<std::string> names;
  names.reserve(count);
  for (const Metric& metric : profile.metrics) names.push_back(metric.name);
  throw bad_field("view.metric", "the profile has no metric " + quoted_excerpt(name) + "; it has " +
                                     join(names, ", "));
}

std::int64_t metric_total(const Profile& profile, std::size_t metric, const TotalOptions& options) {
  struct Sum {
    std::int64_t magnitude = 0;
    std::int64_t count = 0;
  };
  const SampleTable& samples = profile.samples;
  const std::vector<std::int64_t>& values = samples.values[metric];
  const bool has_base = profile.is_comparison();
  const auto is_base = base_sets(profile);
  Sum all;
  Sum base;
  for (std::size_t s = 0; s < samples.size(); ++s) {
    if (options.kept != nullptr && (*options.kept)[s] == 0) continue;
    const auto add = [&](Sum& sum) {
      sum.magnitude += std::abs(values[s]);
      if (options.mean) sum.count += samples.values[0][s];
    };
    add(all);
    if (has_base && is_base[samples.labels[s]] != 0) add(base);
  }
  const Sum& sum = options.sees_base_label && base.magnitude > 0 ? base : all;
  return sum.count == 0 ? sum.magnitude : sum.magnitude / sum.count;
}

}  // namespace emberline
