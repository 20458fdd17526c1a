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

/// The one way to make a `Profile`. It enforces the memory limit as it grows, and `finish` checks
/// what all later code relies on.
class ProfileBuilder {
 public:
  explicit ProfileBuilder(const Limits& limits = {});
  ProfileBuilder(const ProfileBuilder&) = delete;
  ProfileBuilder& operator=(const ProfileBuilder&) = delete;

  Metadata& metadata() { return profile_.metadata; }
  SymbolBuilder& symbols() { return symbols_; }
  StackBuilder& stacks() { return stacks_; }

  /// Returns its index. Samples added earlier are worth 0 in it.
  std::size_t add_metric(Metric metric);
  std::vector<Metric>& metrics() { return profile_.metrics; }

  /// Equal sets get one id, whatever the order of their keys.
  LabelSetId label_set(std::span<const Label> labels);
  Label text_label(std::string_view key, std::string_view text);

  /// `values` has one entry a metric.
  void add_sample(StackId stack, std::span<const std::int64_t> values,
                  LabelSetId labels = LabelSetId::empty);
  /// Either every sample has a time, or none keeps one.
  void add_timed_sample(StackId stack, std::span<const std::int64_t> values, LabelSetId labels,
                        std::int64_t time_nanos);
  /// For readers that must revise what they have added: rescale a metric, add to a sample, fill
  /// `before`.
  SampleTable& samples() { return profile_.samples; }

  /// Fails if the tables, plus `reader_bytes`, have outgrown the memory limit. Adding samples calls
  /// it now and then; a reader that holds much on its own should too.
  void check_memory(std::size_t reader_bytes = 0) const;

  /// Fails if there is no metric, a stack is too deep, or a metric's values overflow when summed.
  Profile finish() &&;

 private:
  mutable MemoryClaim memory_;
  Profile profile_;
  SymbolBuilder symbols_;
  StackBuilder stacks_;
  InternTable<LabelSetId> label_index_;
};

}  // namespace emberline
