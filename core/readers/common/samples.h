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

/// Adds samples for a reader that meets its metrics as it goes, and whose weights may have
/// fractions. `set` the values of one sample, then `add` it; the other metrics are worth 0.
class SampleWriter {
 public:
  explicit SampleWriter(ProfileBuilder& out) : out_(out) {}

  /// Added on first use.
  std::size_t metric(std::string_view name, std::string_view unit);
  std::size_t count_metric() { return metric("samples", "count"); }
  /// Makes a metric the default, unless one has been chosen.
  std::size_t prefer(std::size_t metric);

  void set(std::size_t metric, std::int64_t value) { values_[metric] = value; }
  /// Gives the metric as fine a scale as its fractions need and its sum allows. A metric's values
  /// must all be set this way, or none.
  void set(std::size_t metric, Decimal value);
  void add(StackId stack, LabelSetId labels = LabelSetId::empty,
           std::optional<std::int64_t> time_nanos = std::nullopt);

  /// The labels `thread`, `process` and `tid`, but for those that are empty. A thread without a
  /// name goes by its id.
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

/// Counts what a reader holds on its own against the memory limit.
class Holdings {
 public:
  explicit Holdings(const ProfileBuilder& out) : out_(out) {}

  void add(std::size_t bytes) {
    bytes_ += bytes;
    if (bytes_ < next_check_) return;
    out_.check_memory(bytes_);
    next_check_ = bytes_ + (std::size_t{64} << 10);
  }
  template <class Container>
  auto& keep(Container& container, typename Container::value_type value) {
    add(sizeof(value));
    return container.emplace_back(std::move(value));
  }
  std::string_view text(std::string_view text) {
    add(text.size());
    return text;
  }
  /// Pushes on a stack builder that is the reader's own.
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

/// Whole parts of `amount`, in proportion to `weights`, that add up to it exactly. If the weights
/// are all 0, the first takes everything.
std::vector<std::int64_t> apportion(std::int64_t amount, const std::vector<std::int64_t>& weights);

/// `amount * part / whole`, rounded down, without overflow on the way.
std::int64_t share_of(std::int64_t amount, std::int64_t part, std::int64_t whole);

/// The name of a process for its label: `name (id)`, or whichever of them is known.
std::string process_label(std::string_view name, std::string_view id);

}  // namespace emberline
