#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/model/times.h"
#include "core/view/analysis.h"

namespace emberline {

/// The samples that a view keeps and that have a cost, grouped by thread. The timeline and the
/// flame chart are both built from this.
class ThreadSamples {
 public:
  /// Returns the cached grouping, building it if needed. Throws if the profile has no times.
  static std::shared_ptr<const ThreadSamples> of(const Analysis& analysis);

  struct Entry {
    Thread thread;
    std::int64_t total = 0;
    /// Indices into the profile's samples, in order of time.
    std::vector<std::uint32_t> samples;
  };
  /// The threads that have any samples, with the largest total first.
  std::vector<Entry> threads;
  /// The length of the whole profile in nanoseconds, whatever the filters.
  std::int64_t duration = 0;

  std::size_t bytes() const;
};

}  // namespace emberline
