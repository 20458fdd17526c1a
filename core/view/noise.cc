#include "core/view/noise.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <boost/math/distributions/students_t.hpp>

#include "core/model/sample_worth.h"
#include "core/model/times.h"

namespace emberline {
namespace {

/// Each tail of the interval for sampling is 0.05%. At most 100 functions can have 1% of a profile
/// each, so the chance that sampling makes any of them look slower is at most 5%.
constexpr double kNormalFactor = 3.29;
/// The spread between runs comes on top of that, and few programs have over 20 such functions.
constexpr double kSpreadTail = 0.0025;
/// Speed is one quantity for the whole comparison, so the usual 95% serves.
constexpr double kSpeedTail = 0.025;
/// What is assumed of the spread in speed between runs, and how many runs that assumption is worth.
/// With one run a side it allows for 9%.
constexpr double kUsualSpread = 0.022;
constexpr double kUsualSpreadRuns = 4;
/// With fewer samples on both sides together, only a change of about half could be seen.
constexpr double kEnoughSamples = 100;

double student_factor(double degrees_of_freedom, double tail) {
  return quantile(complement(boost::math::students_t(degrees_of_freedom), tail));
}

/// The logarithm of after over before for the function of the median sample, by self cost. Unlike
/// the total, it is not moved by a large change in a few functions.
double typical_drift(const Profile& profile, const MetricValues& values) {
  const Symbols& symbols = profile.symbols;
  Column<LocationId, Weight> by_location(symbols.locations.size());
  for (std::size_t s = 0; s < profile.samples.size(); ++s)
    by_location[profile.stacks.location[profile.samples.stack[s]]] += values.weight(s);
  std::map<StringId, Weight> by_name;
  for (const LocationId id : ids(by_location)) {
    if (by_location[id].is_zero()) continue;
    by_name[symbols.function_of(symbols.locations[id].frames.back()).name] += by_location[id];
  }
  std::vector<std::pair<double, std::int64_t>> drifts;
  drifts.reserve(by_name.size());
  std::int64_t left = 0;
  for (const auto& [name, cost] : by_name) {
    drifts.emplace_back(
        std::log(static_cast<double>(cost.after)) - std::log(static_cast<double>(cost.before)),
        cost.width());
    left += cost.width();
  }
  std::ranges::sort(drifts);
  left /= 2;
  for (const auto& [drift, width] : drifts) {
    left -= width;
    if (left < 0) return drift;
  }
  return 0;
}

std::int64_t rounded_change(double change) { return std::llround(std::clamp(change, -9e18, 9e18)); }

}  // namespace

Noise::Noise(const Profile& profile, std::size_t metric, const MetricValues& values) {
  Weight whole;
  for (std::size_t s = 0; s < profile.samples.size(); ++s) whole += values.weight(s);
  before_.total = static_cast<double>(whole.before);
  after_.total = static_cast<double>(whole.after);
  if (profile.compared.worths.empty()) {
    worth_.before = worth_.after = sample_worth(profile, metric);
  } else {
    worth_ = profile.compared.worths[metric];
    // A side without samples does not show what one is worth.
    if (whole.before == 0) worth_.before = worth_.after;
    if (whole.after == 0) worth_.after = worth_.before;
  }
  const std::string& name = profile.metrics[metric].name;
  measure_speed(profile, values,
                has_counts() || step_nanos(profile.metrics[metric]) > 0 || name == "samples" ||
                    name.starts_with("cycles"));
  if (most_drift_ == 0 || whole.before == 0 || whole.after == 0) return;
  const double typical = typical_drift(profile, values);
  const double overall = std::log(after_.total / before_.total);
  // If most of the program has truly changed, nothing is left to show what the speed was.
  const bool is_hidden = std::abs(typical) > 2.5 * most_drift_;
  slower_ =
      is_hidden ? most_drift_ : std::clamp(std::max(typical, overall), -most_drift_, most_drift_);
  faster_ =
      is_hidden ? -most_drift_ : std::clamp(std::min(typical, overall), -most_drift_, most_drift_);
}

void Noise::measure_speed(const Profile& profile, const MetricValues& values,
                          bool depends_on_speed) {
  const std::vector<Repeat>& repeats = profile.compared.repeats;
  const auto baselines =
      static_cast<std::uint32_t>(std::ranges::count(repeats, true, &Repeat::is_baseline));
  before_.runs = std::max(baselines, 1U);
  after_.runs = std::max(static_cast<std::uint32_t>(repeats.size()) - baselines, 1U);
  const double measured = before_.runs + after_.runs - 2;
  const double assumed = depends_on_speed ? kUsualSpreadRuns : 0;
  double squares = assumed * kUsualSpread * kUsualSpread;
  for (const Repeat& repeat : repeats) {
    std::int64_t total = 0;
    for (std::size_t s = repeat.first; s < repeat.last; ++s) total += values.weight(s).width();
    const Side& side = repeat.is_baseline ? before_ : after_;
    const double level = side.total == 0 ? 1 : static_cast<double>(total) * side.runs / side.total;
    repeats_.push_back({repeat.is_baseline, level});
    squares += (level - 1) * (level - 1);
  }
  if (assumed + measured == 0) return;
  most_drift_ =
      student_factor(assumed + measured, kSpeedTail) *
      std::sqrt(squares / (assumed + measured) * (1.0 / before_.runs + 1.0 / after_.runs));
  // With the plain degrees of freedom, a second run a side would hide changes that one run shows.
  spread_factor_ = student_factor(measured + kUsualSpreadRuns, kSpreadTail);
}

double Noise::speed_allowance() const { return std::expm1(most_drift_); }

/// The variance of the change that the runs show beyond that of sampling and of their speeds.
double Noise::variance_between_runs(std::span<const std::int64_t> by_repeat,
                                    double unshared) const {
  const auto of_one_run = [&](bool is_baseline) {
    const double runs = (is_baseline ? before_ : after_).runs;
    std::vector<double> costs;
    double mean = 0;
    for (std::size_t i = 0; i < by_repeat.size(); ++i) {
      if (repeats_[i].is_baseline != is_baseline) continue;
      const double level = repeats_[i].level;
      mean += costs.emplace_back(level == 0 ? 0 : static_cast<double>(by_repeat[i]) * runs / level);
    }
    mean /= runs;
    double squares = 0;
    for (const double cost : costs) squares += (cost - mean) * (cost - mean);
    const double worth = !has_counts() ? 0 : is_baseline ? worth_.before : worth_.after;
    return squares / (runs - 1) - mean * worth * runs * unshared;
  };
  if (by_repeat.empty()) return 0;
  // A side with one run is taken to vary as the other does.
  return std::max(
      of_one_run(before_.runs > 1) / before_.runs + of_one_run(after_.runs == 1) / after_.runs,
      0.0);
}

Change Noise::judge(const Weight& cost, std::span<const std::int64_t> by_repeat,
                    double threshold) const {
  if (cost.width() == 0) return {};
  const auto before = static_cast<double>(cost.before);
  const auto after = static_cast<double>(cost.after);
  const double share = std::min((before + after) / (before_.total + after_.total), 1.0);
  // A timer fixes how many samples a run has, and only which function gets each is left to chance.
  // A tenth of the variance is kept even for the whole, since timers drop and delay samples.
  const double unshared = std::max(1 - share, 0.1);
  const double samples = has_counts() ? before / worth_.before + after / worth_.after : 0;
  const double sampling = samples * worth_.before * worth_.after * unshared;
  const double margin =
      std::hypot(kNormalFactor * std::sqrt(sampling),
                 spread_factor_ * std::sqrt(variance_between_runs(by_repeat, unshared)));
  // The larger a part is, the less of the program is left to show what the machine's speed was.
  const double slower = std::lerp(slower_, most_drift_, share);
  const double faster = std::lerp(faster_, -most_drift_, share);
  // Speed may explain a difference, but it never makes a change out of none.
  const double low =
      std::clamp(after - before * std::exp(slower) - margin, -before, after - before);
  const double high = std::max(after - before * std::exp(faster) + margin, after - before);

  const double least = before * threshold / 100;
  const Verdict verdict = low > least || high < -least               ? Verdict::changed
                          : has_counts() && samples < kEnoughSamples ? Verdict::too_few
                                                                     : Verdict::noise;
  return {
      {verdict, rounded_change(low), rounded_change(high)}, cost.before, cost.after, cost.value()};
}

}  // namespace emberline
