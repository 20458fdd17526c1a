#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/decimal.h"
#include "core/model/profile_builder.h"

namespace emberline {

/// Adds samples for a reader that discovers its metrics as it goes, or whose values may have
/// fractions. Call `set` for each value of a sample, then `add`. Metrics that were not set are 0.
/// All of the profile's metrics must be added through one writer.
class SampleWriter {
 public:
  explicit SampleWriter(ProfileBuilder& out) : out_(out) {}

  /// Returns the index of the metric with this name, and adds the metric if it is new. Throws past
  /// 1,000 metrics.
  std::size_t metric(std::string_view name, std::string_view unit);
  std::size_t count_metric() { return metric("samples", "count"); }
  /// Makes `metric` the default unless there already is one. Returns `metric`.
  std::size_t prefer(std::size_t metric);

  void set(std::size_t metric, std::int64_t value) { values_[metric] = value; }
  /// Sets a value that may have a fraction. Values are stored as integers, so the metric's `scale`
  /// changes as needed and earlier samples are converted: 2 and then 0.25 are stored as 200 and 25,
  /// with a scale of 100. Up to nine decimals are kept, and fewer if the metric's sum is very
  /// large. Do not mix the two overloads of `set` for one metric.
  void set(std::size_t metric, Decimal value);
  void add(StackId stack, LabelSetId labels = LabelSetId::empty,
           std::optional<std::int64_t> time_nanos = std::nullopt);

  /// Returns the labels `thread`, `process` and `tid`, leaving out those that are empty. If the
  /// thread has no name, its id serves as its name.
  std::vector<Label> thread_labels(std::string_view name, std::string_view process = {},
                                   std::string_view id = {});
  LabelSetId thread(std::string_view name, std::string_view process = {},
                    std::string_view id = {}) {
    return out_.label_set(thread_labels(name, process, id));
  }

 private:
  struct Scale {
    int decimals = 0;
    /// The sum of the magnitudes so far, in the metric's unit.
    double sum = 0;
  };
  void rescale(std::size_t metric, int decimals);

  ProfileBuilder& out_;
  std::map<std::string, std::size_t, std::less<>> metrics_;
  std::vector<std::int64_t> values_;
  std::vector<Scale> scales_;
};

/// Counts the memory of a reader's own tables against the load's memory limit, which otherwise
/// covers only the `ProfileBuilder`. The counts are estimates. Any method that adds to the count
/// throws once the limit is passed; the limit is checked after every 64 KiB.
class Holdings {
 public:
  explicit Holdings(const ProfileBuilder& out) : out_(out) {}

  void add(std::size_t bytes) {
    bytes_ += bytes;
    if (bytes_ < next_check_) return;
    out_.check_memory(bytes_);
    next_check_ = bytes_ + (std::size_t{64} << 10);
  }
  /// Appends `value` to `container`, counts its `sizeof`, and returns the new element.
  template <class Container>
  auto& keep(Container& container, typename Container::value_type value) {
    add(sizeof(value));
    return container.emplace_back(std::move(value));
  }
  /// Counts text that the caller is about to copy, and returns it.
  std::string_view text(std::string_view text) {
    add(text.size());
    return text;
  }
  /// Pushes a frame onto a reader's private `StackBuilder`, and counts any new node. `number` is
  /// the reader's own number for the frame, and takes the place of a location id.
  StackId push(StackBuilder& stacks, StackId caller, std::uint32_t number) {
    const std::size_t before = stacks.all().size();
    const StackId stack = stacks.push(caller, static_cast<LocationId>(number));
    add((stacks.all().size() - before) * 2 * sizeof(std::uint64_t));
    return stack;
  }
  void release(std::size_t bytes) { bytes_ -= bytes; }

 private:
  const ProfileBuilder& out_;
  std::size_t bytes_ = 0;
  std::size_t next_check_ = 0;
};

/// Splits `amount` into integers that are proportional to `weights` and sum to exactly `amount`: 10
/// by {1, 1, 1} gives {3, 4, 3}. If all weights are 0, the first part gets everything.
std::vector<std::int64_t> apportion(std::int64_t amount, const std::vector<std::int64_t>& weights);

/// Returns `amount * part / whole`, truncated. The product cannot overflow. `whole` must not be 0.
std::int64_t share_of(std::int64_t amount, std::int64_t part, std::int64_t whole);

/// Returns the text of a `process` label: `name (id)`, or whichever of the two is not empty.
std::string process_label(std::string_view name, std::string_view id);

}  // namespace emberline
