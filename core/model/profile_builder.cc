#include "core/model/profile_builder.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/growth.h"
#include "core/base/hash.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/model/times.h"

namespace emberline {
namespace {

/// Shifts the times so that the earliest is 0, and sets `earliest` to what it was. Returns false,
/// and changes nothing, if they span more than `kLongestTime`.
bool start_at_zero(std::vector<std::int64_t>& times, std::int64_t& earliest) {
  if (times.empty()) return true;
  const auto [first, last] = std::ranges::minmax(times);
  if (static_cast<double>(last) - static_cast<double>(first) > kLongestTime) return false;
  for (std::int64_t& time : times) time -= first;
  earliest = first;
  return true;
}

/// Throws unless each metric's absolute values, on both sides of a comparison, sum to an int64.
void check_sums(const Profile& profile) {
  for (std::size_t m = 0; m < profile.metrics.size(); ++m) {
    const std::vector<std::int64_t>& values = profile.samples.values[m];
    __extension__ using Wide = __int128;
    const auto magnitude = [](Wide value) { return value < 0 ? -value : value; };
    Wide sum = 0;
    for (std::size_t s = 0; s < values.size(); ++s) {
      const Wide before = profile.is_comparison() ? profile.samples.before[m][s] : 0;
      sum += magnitude(values[s] + before) + magnitude(before);
    }
    if (sum > INT64_MAX) {
      throw bad_input("the values of " + quoted_excerpt(profile.metrics[m].name) +
                      " add up to more than a 64-bit number holds");
    }
  }
}

/// Gives every sample a lifetime if the profile follows memory over time, and otherwise none.
void settle_lifetimes(Profile& profile) {
  SampleTable& samples = profile.samples;
  std::string& metric = profile.metadata.held_metric;
  if (samples.time.empty() || std::ranges::count(profile.metrics, metric, &Metric::name) == 0)
    metric.clear();
  for (std::vector<std::int64_t>* column : {&samples.held, &samples.lifetime}) {
    column->resize(metric.empty() ? 0 : samples.size());
    if (metric.empty()) column->shrink_to_fit();
  }
  std::int64_t sum = 0;
  for (std::size_t s = 0; s < samples.held.size(); ++s) {
    std::int64_t& lifetime = samples.lifetime[s];
    if (samples.held[s] < 0 || __builtin_add_overflow(sum, samples.held[s], &sum))
      throw bad_input("its sizes are negative, or add up to more than a 64-bit number holds");
    lifetime = static_cast<double>(lifetime) > kLongestTime ? kNeverFreed
                                                            : std::max<std::int64_t>(lifetime, 0);
  }
}

}  // namespace

std::size_t Symbols::bytes() const {
  return strings.bytes() + bytes_of(mappings) + bytes_of(functions) + bytes_of(frames) +
         bytes_of(locations);
}

std::size_t SampleTable::bytes() const {
  return bytes_of(stack) + bytes_of(labels) + bytes_of(time) + bytes_of(held) + bytes_of(lifetime) +
         (values.size() + before.size()) * size() * sizeof(std::int64_t);
}

std::size_t Profile::bytes() const {
  return symbols.bytes() + samples.bytes() + bytes_of(stacks.caller) + bytes_of(stacks.location) +
         bytes_of(label_sets.labels) + bytes_of(label_sets.starts);
}

ProfileBuilder::ProfileBuilder(const Limits& limits)
    : memory_(limits), symbols_(profile_.symbols) {}

std::size_t ProfileBuilder::add_metric(Metric metric) {
  check_memory(profile_.samples.size() * sizeof(std::int64_t));
  profile_.metrics.push_back(std::move(metric));
  profile_.samples.values.emplace_back(profile_.samples.size());
  return profile_.metrics.size() - 1;
}

Label ProfileBuilder::text_label(std::string_view key, std::string_view text) {
  return {.key = symbols_.string(key), .text = symbols_.string(text)};
}

LabelSetId ProfileBuilder::label_set(std::span<const Label> labels) {
  if (labels.empty()) return LabelSetId::empty;
  LabelSets& sets = profile_.label_sets;
  // The set is appended first and removed again if it is a duplicate, so that the index can compare
  // two stored sets by their ids.
  make_room(sets.labels, labels.size());
  const auto first = sets.labels.insert(sets.labels.end(), labels.begin(), labels.end());
  const auto order = [](const Label& label) { return std::pair(label.key, label.is_number()); };
  if (!std::ranges::is_sorted(first, sets.labels.end(), {}, order)) {
    std::ranges::stable_sort(first, sets.labels.end(), {}, order);
  }
  append(sets.starts, static_cast<std::uint32_t>(sets.labels.size()));
  const LabelSetId fresh = sets.all().back();
  std::size_t hash = 0;
  for (const Label& label : sets[fresh]) hash = hash_of(hash, label.key, label.text, label.number);
  const LabelSetId id = label_index_.find_or_add(
      fresh, hash, [&](LabelSetId other) { return std::ranges::equal(sets[other], sets[fresh]); });
  if (id != fresh) {
    sets.starts.pop_back();
    sets.labels.resize(sets.starts.back());
  }
  return id;
}

LabelSetId ProfileBuilder::with_label(LabelSetId set, const Label& label) {
  const std::span<const Label> old = profile_.label_sets[set];
  std::vector<Label> labels(old.begin(), old.end());
  labels.push_back(label);
  return label_set(labels);
}

void ProfileBuilder::add_sample(StackId stack, std::span<const std::int64_t> values,
                                LabelSetId labels) {
  SampleTable& samples = profile_.samples;
  if (values.size() != samples.values.size()) {
    throw std::logic_error("a sample needs one value a metric");
  }
  append(samples.stack, stack);
  append(samples.labels, labels);
  for (std::size_t m = 0; m < values.size(); ++m) append(samples.values[m], values[m]);
  if (samples.size() % 256 == 0) check_memory();
}

void ProfileBuilder::add_timed_sample(StackId stack, std::span<const std::int64_t> values,
                                      LabelSetId labels, std::int64_t time_nanos) {
  add_sample(stack, values, labels);
  append(profile_.samples.time, time_nanos);
}

void ProfileBuilder::hold(std::size_t sample, std::int64_t amount, std::int64_t lifetime) {
  SampleTable& samples = profile_.samples;
  while (samples.held.size() <= sample) {
    append(samples.held, std::int64_t{0});
    append(samples.lifetime, std::int64_t{0});
  }
  samples.held[sample] = amount;
  samples.lifetime[sample] = lifetime;
}

void ProfileBuilder::check_memory(std::size_t reader_bytes) const {
  // The symbols are counted a second time, as an estimate of their hash indexes.
  memory_.resize(reader_bytes + profile_.bytes() + profile_.symbols.bytes() + stacks_.bytes());
  if (profile_.samples.size() >= INT32_MAX) {
    throw Error(ErrorKind::over_limit, "it has more than 2 billion samples");
  }
}

Profile ProfileBuilder::finish() && {
  if (profile_.metrics.empty()) throw bad_input("it has no metric, so there is nothing to show");
  check_memory();
  for (Metric& metric : profile_.metrics) {
    metric.name = repair_utf8(metric.name);
    metric.unit = repair_utf8(metric.unit);
  }
  for (std::string& comment : profile_.metadata.comments) comment = repair_utf8(comment);
  SampleTable& samples = profile_.samples;
  if (samples.time.size() != samples.size() ||
      !start_at_zero(samples.time, profile_.metadata.first_sample_nanos)) {
    samples.time = std::vector<std::int64_t>();
  }
  settle_lifetimes(profile_);
  if (profile_.is_comparison()) {
    samples.before.resize(samples.values.size());
    for (auto& column : samples.before) column.resize(samples.size());
  }
  const auto order_stacks = [&] { profile_.stacks = std::move(stacks_).finish(samples.stack); };
  in_parallel(samples.size(), order_stacks, [&] { check_sums(profile_); });
  return std::move(profile_);
}

}  // namespace emberline
