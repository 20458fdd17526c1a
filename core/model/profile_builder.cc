#include "core/model/profile_builder.h"

#include <algorithm>

#include <boost/unordered/unordered_flat_set.hpp>

#include "core/base/error.h"
#include "core/base/growth.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/model/times.h"
#include "core/model/units.h"

namespace emberline {
namespace {

/// Hashes and compares label sets by what they hold.
struct ByLabels {
  const LabelSets* sets;

  std::size_t operator()(LabelSetId id) const {
    std::size_t hash = 0;
    for (const Label& label : (*sets)[id])
      hash = hash_of(hash, label.key, label.text, label.number);
    return hash;
  }
  bool operator()(LabelSetId a, LabelSetId b) const {
    return std::ranges::equal((*sets)[a], (*sets)[b]);
  }
};

void check_depth(const StackTable& stacks) {
  if (stacks.caller.size() <= kMaxStackDepth) return;
  // In preorder, a stack's depth is the length of the open path to it.
  std::vector<StackId> path{StackId::empty};
  for (const StackId stack : ids(stacks.caller, 1)) {
    while (path.back() != stacks.caller[stack]) path.pop_back();
    if (path.size() > kMaxStackDepth) {
      throw Error(ErrorKind::over_limit, "it has a stack of more than 1,000,000 frames");
    }
    path.push_back(stack);
  }
}

/// False if the times lie too far apart to be believed.
bool start_at_zero(std::vector<std::int64_t>& times) {
  if (times.empty()) return true;
  const auto [first, last] = std::ranges::minmax(times);
  if (static_cast<double>(last) - static_cast<double>(first) > kLongestTime) return false;
  for (std::int64_t& time : times) time -= first;
  return true;
}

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

}  // namespace

std::size_t Symbols::bytes() const {
  return strings.bytes() + bytes_of(mappings) + bytes_of(functions) + bytes_of(frames) +
         bytes_of(locations);
}

std::size_t SampleTable::bytes() const {
  return bytes_of(stack) + bytes_of(labels) + bytes_of(time) +
         (values.size() + before.size()) * size() * sizeof(std::int64_t);
}

struct ProfileBuilder::LabelIndex : boost::unordered_flat_set<LabelSetId, ByLabels, ByLabels> {
  explicit LabelIndex(const LabelSets& sets)
      : unordered_flat_set(0, ByLabels{&sets}, ByLabels{&sets}) {}
};

ProfileBuilder::ProfileBuilder(const Limits& limits)
    : limits_(limits),
      symbols_(profile_.symbols),
      label_index_(std::make_unique<LabelIndex>(profile_.label_sets)) {}
ProfileBuilder::~ProfileBuilder() = default;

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
  // Added on trial, so that the index needs only ids.
  const auto first = sets.labels.insert(sets.labels.end(), labels.begin(), labels.end());
  const auto order = [](const Label& label) { return std::pair(label.key, label.is_number()); };
  if (!std::ranges::is_sorted(first, sets.labels.end(), {}, order)) {
    std::ranges::stable_sort(first, sets.labels.end(), {}, order);
  }
  sets.starts.push_back(static_cast<std::uint32_t>(sets.labels.size()));
  const auto [entry, is_new] = label_index_->insert(sets.all().back());
  if (!is_new) {
    sets.starts.pop_back();
    sets.labels.resize(sets.starts.back());
  }
  return *entry;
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

void ProfileBuilder::check_memory(std::size_t reader_bytes) const {
  // The symbols count twice for their indexes.
  const std::size_t bytes = reader_bytes + 2 * profile_.symbols.bytes() + stacks_.bytes() +
                            profile_.samples.bytes() + bytes_of(profile_.label_sets.labels);
  if (bytes > limits_.memory || profile_.samples.size() >= INT32_MAX) {
    throw Error(ErrorKind::over_limit,
                "loading it needs more than the memory limit of " +
                    format_value(static_cast<double>(limits_.memory), "bytes") +
                    "; raise the limit with --memory-limit or the setting emberline.memoryLimit");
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
  if (samples.time.size() != samples.size() || !start_at_zero(samples.time)) {
    samples.time = std::vector<std::int64_t>();
  }
  if (profile_.is_comparison()) {
    samples.before.resize(samples.values.size());
    for (auto& column : samples.before) column.resize(samples.size());
  }
  profile_.stacks = std::move(stacks_).finish(samples.stack);
  check_depth(profile_.stacks);
  check_sums(profile_);
  return std::move(profile_);
}

}  // namespace emberline
