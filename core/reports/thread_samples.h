#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/model/times.h"
#include "core/view/analysis.h"

namespace emberline {

/// The samples that a view keeps and that have a cost, thread by thread and in order of time.
class ThreadSamples {
 public:
  static std::shared_ptr<const ThreadSamples> of(const Analysis& analysis);

  struct Entry {
    Thread thread;
    std::int64_t total = 0;
    std::vector<std::uint32_t> samples;
  };
  /// Busiest first; none is empty.
  std::vector<Entry> threads;
  std::int64_t duration = 0;

  std::size_t bytes() const;
};

}  // namespace emberline
