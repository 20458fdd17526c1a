#pragma once
#include <cstdint>
#include <span>

#include "core/base/intern_table.h"
#include "core/base/limits.h"
#include "core/model/memory_claim.h"
#include "core/model/profile.h"
#include "core/model/stack_builder.h"
#include "core/model/symbol_builder.h"

namespace emberline {

/// Builds a `Profile`; every reader fills one of these. It enforces the memory limit as the tables
/// grow, and `finish` establishes the guarantees that profile.h states. It is not safe to share
/// among threads.
///
///     ProfileBuilder out;
///     out.add_metric({"cpu", "nanoseconds"});
///     const LocationId main = out.symbols().location("main", "main.c", 3);
///     const std::int64_t values[] = {1000};
///     out.add_sample(out.stacks().push(StackId::empty, main), values);
///     const Profile profile = std::move(out).finish();
class ProfileBuilder {
 public:
  explicit ProfileBuilder(const Limits& limits = {});
  ProfileBuilder(const ProfileBuilder&) = delete;
  ProfileBuilder& operator=(const ProfileBuilder&) = delete;

  Metadata& metadata() { return profile_.metadata; }
  SymbolBuilder& symbols() { return symbols_; }
  StackBuilder& stacks() { return stacks_; }

  /// Adds a metric and returns its index. Samples that were added earlier have the value 0 in it.
  std::size_t add_metric(Metric metric);
  std::vector<Metric>& metrics() { return profile_.metrics; }

  /// Returns the id of this set of labels. Equal sets get one id, whatever the order of their keys.
  LabelSetId label_set(std::span<const Label> labels);
  /// Returns the id of the set that has `label` besides those of `set`.
  LabelSetId with_label(LabelSetId set, const Label& label);
  Label text_label(std::string_view key, std::string_view text);

  /// `values` must have one element for each metric. Samples with equal stacks are not merged.
  void add_sample(StackId stack, std::span<const std::int64_t> values,
                  LabelSetId labels = LabelSetId::empty);
  /// Adds a sample with its start time. `finish` drops all times unless every sample has one.
  void add_timed_sample(StackId stack, std::span<const std::int64_t> values, LabelSetId labels,
                        std::int64_t time_nanos);
  /// Says how much memory a sample holds, and for how long; see `SampleTable::held`. It counts
  /// only if `Metadata::held_metric` is set too.
  void hold(std::size_t sample, std::int64_t amount, std::int64_t lifetime);
  /// Direct access for a reader that must revise the samples it has added, such as to rescale a
  /// metric or to fill in `before`.
  SampleTable& samples() { return profile_.samples; }

  /// Throws `OverMemoryLimit` if the tables and `reader_bytes` together exceed the memory limit.
  /// `add_sample` calls this regularly. A reader that holds much data of its own should call it
  /// too, with the size of that data.
  void check_memory(std::size_t reader_bytes = 0) const;

  /// Returns the profile. Stacks are renumbered, so ids from `stacks()` do not apply to it. Throws
  /// if there is no metric, a stack is too deep, or the sum of a metric's values overflows.
  Profile finish() &&;

 private:
  mutable MemoryClaim memory_;
  Profile profile_;
  SymbolBuilder symbols_;
  StackBuilder stacks_;
  InternTable<LabelSetId> label_index_;
};

}  // namespace emberline
