#pragma once
#include <cstdint>
#include <string>

#include "core/readers/common/samples.h"

namespace emberline {

/// Blocks that one stack allocated at one time, and that were freed together.
struct Blocks {
  StackId stack{};
  LabelSetId labels{};
  std::int64_t count = 0;
  std::int64_t bytes = 0;
  /// In nanoseconds.
  std::int64_t time = 0;
  std::int64_t lifetime = kNeverFreed;
};

/// Adds the samples of a profiler that sees every allocation and every free, under the metrics
/// `alloc_objects`, `alloc_space`, `peak_space`, `leaked_space` and `inuse_space`.
class LifetimeWriter {
 public:
  /// `prefix` goes before the names that the profile already uses for something else.
  LifetimeWriter(ProfileBuilder& out, SampleWriter& samples, const std::string& prefix = {});

  void add(const Blocks& blocks);
  /// Works out `peak_space`, and makes it the default unless there is one.
  void finish();

 private:
  ProfileBuilder& out_;
  SampleWriter& samples_;
  std::size_t objects_ = 0;
  std::size_t allocated_ = 0;
  std::size_t peak_ = 0;
  std::size_t leaked_ = 0;
  std::size_t in_use_ = 0;
};

/// Sets a metric to what each sample holds at the first moment when the most is held.
void fill_peak(SampleTable& samples, std::size_t metric);

}  // namespace emberline
