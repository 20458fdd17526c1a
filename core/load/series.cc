#include "core/load/series.h"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/model/times.h"

namespace emberline {
namespace {

/// The metrics that can be followed, the most useful first.
constexpr std::array<std::string_view, 5> kHeldMetrics{"inuse_space", "space", "inuse_objects",
                                                       "goroutine", "threadcreate"};

bool has_metric(const SnapshotInput& input, std::string_view name) {
  return std::ranges::count(input.named.profile.metrics, name, &Metric::name) > 0;
}

std::string held_metric_of(const std::vector<SnapshotInput>& inputs) {
  for (const SnapshotInput& input : inputs) {
    const auto has = [&](std::string_view name) { return has_metric(input, name); };
    if (input.named.profile.is_comparison() || std::ranges::none_of(kHeldMetrics, has))
      throw bad_input(input.named.name +
                      " does not say what memory is in use, so it is no snapshot");
  }
  for (const std::string_view name : kHeldMetrics) {
    if (std::ranges::all_of(inputs, [&](const auto& input) { return has_metric(input, name); }))
      return std::string(name);
  }
  throw bad_input("the snapshots have no metric of memory in common");
}

/// A name's text without its numbers, and those numbers.
std::pair<std::string, std::vector<std::uint64_t>> split_numbers(std::string_view name) {
  std::pair<std::string, std::vector<std::uint64_t>> parts;
  for (std::size_t at = 0; (at = name.find_first_of("0123456789")) != npos;) {
    const std::size_t end = std::min(name.find_first_not_of("0123456789", at), name.size());
    parts.first.append(name.substr(0, at)) += '0';
    parts.second.push_back(parse_integer<std::uint64_t>(name.substr(at, end - at)).value_or(0));
    name.remove_prefix(end);
  }
  parts.first += name;
  return parts;
}

/// Sorts the inputs, and returns the time of each in nanoseconds after the first, if that is known.
std::optional<std::vector<std::int64_t>> put_in_order(std::vector<SnapshotInput>& inputs) {
  const auto recorded = [](const SnapshotInput& input) {
    return input.named.profile.metadata.time_nanos;
  };
  const auto name = [](const SnapshotInput& input) { return split_numbers(input.named.name); };
  const bool has_times =
      std::ranges::all_of(inputs, [&](const auto& input) { return recorded(input) > 0; });
  if (has_times) {
    std::ranges::stable_sort(inputs, {}, recorded);
  } else if (std::ranges::all_of(inputs, [&](const auto& one) {
               return name(one).first == name(inputs[0]).first;
             })) {
    std::ranges::stable_sort(inputs, {}, name);
  }
  // Files that were copied together were written within a moment of each other.
  const std::int64_t least_gap = has_times ? 1 : 200'000'000;
  std::vector<std::int64_t> times;
  for (const SnapshotInput& input : inputs) {
    const std::int64_t time =
        has_times ? recorded(input) - recorded(inputs[0])
                  : std::chrono::nanoseconds(input.written - inputs[0].written).count();
    if (!times.empty() &&
        (time < times.back() + least_gap || static_cast<double>(time) > kLongestTime / 4))
      return std::nullopt;
    times.push_back(time);
  }
  return times;
}

std::vector<std::int64_t> a_second_apart(const std::vector<SnapshotInput>& inputs,
                                         Warnings& warnings) {
  warnings.note(
      fmt::format("the snapshots do not say when they were taken, so they are drawn a second "
                  "apart, from {} to {}",
                  inputs.front().named.name, inputs.back().named.name));
  std::vector<std::int64_t> times(inputs.size());
  for (std::int64_t i = 0; i < std::ssize(times); ++i) times[i] = i * 1'000'000'000;
  return times;
}

/// A number such as the mean size of a stack's blocks changes from one snapshot to the next, which
/// would make the same memory look freed and allocated again. The sets keep their ids.
LabelSets without_numbers(const LabelSets& sets) {
  LabelSets kept{.starts = {0}};
  for (const LabelSetId id : sets.all()) {
    std::ranges::remove_copy_if(sets[id], std::back_inserter(kept.labels), &Label::is_number);
    kept.starts.push_back(static_cast<std::uint32_t>(kept.labels.size()));
  }
  return kept;
}

/// Leaves a snapshot with only `metrics`, and makes `number` the time of each of its samples.
void prepare_snapshot(Profile& profile, const std::vector<std::string>& metrics,
                      std::int64_t number) {
  std::vector<Metric> kept;
  SampleTable samples{std::move(profile.samples.stack), std::move(profile.samples.labels)};
  for (const std::string& name : metrics) {
    const auto metric = std::ranges::find(profile.metrics, name, &Metric::name);
    kept.push_back(*metric);
    samples.values.push_back(std::move(profile.samples.values[metric - profile.metrics.begin()]));
  }
  samples.time.assign(samples.size(), number);
  // An empty sample keeps a snapshot without any in the count.
  samples.stack.push_back(StackId::empty);
  samples.labels.push_back(LabelSetId::empty);
  samples.time.push_back(number);
  for (std::vector<std::int64_t>& column : samples.values) column.push_back(0);
  profile.metrics = std::move(kept);
  profile.samples = std::move(samples);
  profile.label_sets = without_numbers(profile.label_sets);
  Metadata& metadata = profile.metadata;
  metadata.time_nanos = metadata.first_sample_nanos = 0;
  metadata.default_metric = metrics.front();
  metadata.held_metric.clear();
  metadata.recording.reset();
}

/// Rewrites the samples of all snapshots as samples with lifetimes.
class SeriesWriter {
 public:
  SeriesWriter(const SampleTable& from, const std::vector<std::int64_t>& times)
      : from_(from), times_(times) {
    to_.values.resize(from.values.size());
  }

  SampleTable write() && {
    std::vector<std::uint32_t> order(from_.size());
    std::iota(order.begin(), order.end(), 0U);
    const auto owner = [&](std::uint32_t s) { return std::pair(from_.stack[s], from_.labels[s]); };
    std::ranges::sort(order, {}, owner);
    for (auto first = order.begin(); first != order.end();) {
      owner_ = owner(*first);
      std::vector<std::array<std::int64_t, 2>> sums(times_.size());
      for (; first != order.end() && owner(*first) == owner_; ++first) {
        for (std::size_t m = 0; m < from_.values.size(); ++m)
          sums[from_.time[*first]][m] += std::max<std::int64_t>(from_.values[m][*first], 0);
      }
      write_stack(sums);
    }
    // The last snapshot is drawn as wide as the others are on average.
    owner_ = {};
    add(0, 0, 0, 0);
    add(times_.back() + times_.back() / (std::ssize(times_) - 1), 0, 0, 0);
    return std::move(to_);
  }

 private:
  /// `sums` has what one stack holds at each snapshot, and what it has allocated by then.
  void write_stack(const std::vector<std::array<std::int64_t, 2>>& sums) {
    // What was gained at which time, and is still held.
    std::vector<std::pair<std::int64_t, std::int64_t>> gains;
    std::array<std::int64_t, 2> before{};
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const auto [held, allocated] = sums[i];
      if (allocated > before[1]) add(times_[i], 0, 0, allocated - before[1]);
      if (held > before[0]) gains.emplace_back(times_[i], held - before[0]);
      for (std::int64_t lost = before[0] - held; lost > 0;) {
        auto& [since, amount] = gains.back();
        const std::int64_t taken = std::min(lost, amount);
        add(since, times_[i] - since, taken, 0);
        lost -= taken;
        amount -= taken;
        if (amount == 0) gains.pop_back();
      }
      before = {held, std::max(allocated, before[1])};
    }
    for (const auto& [since, amount] : gains) add(since, kNeverFreed, amount, 0);
  }

  void add(std::int64_t time, std::int64_t lifetime, std::int64_t held, std::int64_t allocated) {
    to_.stack.push_back(owner_.first);
    to_.labels.push_back(owner_.second);
    to_.time.push_back(time);
    to_.lifetime.push_back(lifetime);
    to_.held.push_back(held);
    to_.values[0].push_back(lifetime == kNeverFreed ? held : 0);
    if (to_.values.size() > 1) to_.values[1].push_back(allocated);
  }

  const SampleTable& from_;
  const std::vector<std::int64_t>& times_;
  SampleTable to_;
  std::pair<StackId, LabelSetId> owner_;
};

/// All that a process has allocated can only grow, and grows unless it is idle.
void doubt_order(const std::vector<NamedProfile>& snapshots, Warnings& warnings) {
  const auto allocated_by = [](const NamedProfile& snapshot) {
    const std::vector<std::int64_t>& values = snapshot.profile.samples.values[1];
    return std::accumulate(values.begin(), values.end(), std::int64_t{0});
  };
  std::int64_t before = 0;
  for (const NamedProfile& snapshot : snapshots) {
    const std::int64_t allocated = allocated_by(snapshot);
    if (allocated < std::exchange(before, allocated)) {
      return warnings.note(
          snapshot.name +
          " has allocated less than the snapshot before it, so they are out of "
          "order or of different processes, and growth between them means nothing");
    }
  }
  if (before == allocated_by(snapshots.front())) {
    warnings.note(
        "the snapshots record no allocation between them, so they cannot show a leak; Go's heap "
        "profile changes only at a collection, which gc=1 in its URL runs");
  }
}

}  // namespace

Profile join_snapshots(std::vector<SnapshotInput> inputs, const Limits& limits, Warnings& warnings,
                       const std::stop_token& stop) {
  if (inputs.size() < kFewestSnapshots) {
    throw bad_input(fmt::format(
        "a series needs three or more heap profiles, and has {}; two cannot tell a leak from a "
        "cache that has filled",
        inputs.size()));
  }
  std::vector<std::string> metrics{held_metric_of(inputs)};
  // A flight recording counts only what was allocated while it ran.
  const auto counts_from_start = [](const SnapshotInput& input) {
    return has_metric(input, "alloc_space") && input.named.profile.metadata.format != "JFR";
  };
  if (std::ranges::all_of(inputs, counts_from_start)) metrics.emplace_back("alloc_space");
  const auto known_times = put_in_order(inputs);
  const std::vector<std::int64_t> times =
      known_times ? *known_times : a_second_apart(inputs, warnings);
  const std::int64_t started = inputs.front().named.profile.metadata.time_nanos;
  std::vector<HeapSnapshot> snapshots;
  std::vector<NamedProfile> parts;
  for (SnapshotInput& input : inputs) {
    prepare_snapshot(input.named.profile, metrics, std::ssize(parts));
    snapshots.push_back({repair_utf8(input.named.name), times[parts.size()]});
    parts.push_back(std::move(input.named));
  }
  if (metrics.size() > 1) doubt_order(parts, warnings);
  Profile profile = join_parts(std::move(parts), limits, warnings, stop);
  profile.samples = SeriesWriter(profile.samples, times).write();
  Metadata& metadata = profile.metadata;
  metadata.time_nanos = started;
  metadata.duration_nanos = known_times ? times.back() : 0;
  metadata.held_metric = metrics.front();
  metadata.snapshots = std::move(snapshots);
  return profile;
}

}  // namespace emberline
