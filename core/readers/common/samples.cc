#include "core/readers/common/samples.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"

namespace emberline {
namespace {

__extension__ using Wide = __int128;

constexpr int kMostDecimals = 9;
/// Clients hold values as doubles, which are exact up to 2^53. Scaling must keep sums below that.
constexpr double kLargestScaledSum = 9e15;
constexpr std::size_t kMostMetrics = 1000;
constexpr std::size_t kManySamples = std::size_t{1} << 15;

/// Grows the sample columns straight to a million entries. The allocator does not return freed
/// blocks to the system until they are megabytes large, so growing by doubling would add about half
/// to the memory of a profile of this size.
void reserve_samples(SampleTable& table) {
  constexpr std::size_t kReserved = std::size_t{1} << 20;
  constexpr std::size_t kFewMetrics = 8;
  if (table.values.size() > kFewMetrics) return;
  table.stack.reserve(kReserved);
  table.labels.reserve(kReserved);
  if (!table.time.empty()) table.time.reserve(kReserved);
  for (std::vector<std::int64_t>& column : table.values) column.reserve(kReserved);
}

}  // namespace

std::size_t SampleWriter::metric(std::string_view name, std::string_view unit) {
  if (const auto known = metrics_.find(name); known != metrics_.end()) return known->second;
  if (metrics_.size() == kMostMetrics) {
    throw Error(ErrorKind::over_limit, "it has more than 1,000 kinds of event");
  }
  values_.emplace_back();
  scales_.emplace_back();
  return metrics_[std::string(name)] = out_.add_metric({std::string(name), std::string(unit)});
}

std::size_t SampleWriter::prefer(std::size_t metric) {
  std::string& chosen = out_.metadata().default_metric;
  if (chosen.empty()) chosen = repair_utf8(out_.metrics()[metric].name);
  return metric;
}

void SampleWriter::set(std::size_t metric, Decimal value) {
  Scale& scale = scales_[metric];
  scale.sum += std::abs(value.to_double());
  if (value.exponent < 0 || scale.decimals > 0) {
    // Round first, so that a printed double like 0.30000000000000004 needs only one decimal.
    const auto rounded = value.scaled(kMostDecimals);
    const int needed = rounded ? Decimal{*rounded, -kMostDecimals}.decimals() : value.decimals();
    int decimals = std::clamp(needed, scale.decimals, kMostDecimals);
    while (decimals > 0 && scale.sum * std::pow(10.0, decimals) > kLargestScaledSum) --decimals;
    if (decimals != scale.decimals) rescale(metric, decimals);
  }
  const std::optional<std::int64_t> scaled = value.scaled(scale.decimals);
  if (!scaled) refuse_overflow();
  values_[metric] = *scaled;
}

void SampleWriter::rescale(std::size_t metric, int decimals) {
  const int old = std::exchange(scales_[metric].decimals, decimals);
  for (std::int64_t& value : out_.samples().values[metric]) {
    value = Decimal{value, -old}.scaled(decimals).value();
  }
  out_.metrics()[metric].scale = Decimal{1}.scaled(decimals).value();
}

void SampleWriter::add(StackId stack, LabelSetId labels, std::optional<std::int64_t> time_nanos) {
  if (out_.samples().size() == kManySamples) reserve_samples(out_.samples());
  if (time_nanos) {
    out_.add_timed_sample(stack, values_, labels, *time_nanos);
  } else {
    out_.add_sample(stack, values_, labels);
  }
  std::ranges::fill(values_, 0);
}

std::vector<Label> SampleWriter::thread_labels(std::string_view name, std::string_view process,
                                               std::string_view id) {
  std::vector<Label> labels;
  if (name.empty()) name = id;
  if (!name.empty()) labels.push_back(out_.text_label("thread", name));
  if (!process.empty()) labels.push_back(out_.text_label("process", process));
  if (!id.empty()) labels.push_back(out_.text_label("tid", id));
  return labels;
}

std::int64_t share_of(std::int64_t amount, std::int64_t part, std::int64_t whole) {
  return static_cast<std::int64_t>(Wide{amount} * part / whole);
}

std::vector<std::int64_t> apportion(std::int64_t amount, const std::vector<std::int64_t>& weights) {
  std::vector<std::int64_t> parts;
  Wide whole = 0;
  for (const std::int64_t weight : weights) whole += weight;
  // If the weights sum to more than 64 bits, divide them so that the product below fits in 128.
  const Wide divisor = whole / INT64_MAX + 1;
  // Rounding the running sum, and not each part, makes the parts add up exactly and keeps each
  // within 1 of its true share.
  Wide so_far = 0;
  std::int64_t given = 0;
  for (const std::int64_t weight : weights) {
    so_far += weight;
    const auto due = static_cast<std::int64_t>(
        whole == 0 ? amount
                   : (so_far / divisor * amount + whole / divisor / 2) / (whole / divisor));
    parts.push_back(due - std::exchange(given, due));
  }
  return parts;
}

std::string process_label(std::string_view name, std::string_view id) {
  if (name.empty() || id.empty()) return std::string(name.empty() ? id : name);
  return std::string(name).append(" (").append(id).append(")");
}

}  // namespace emberline
