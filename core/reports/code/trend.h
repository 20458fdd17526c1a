#pragma once
#include <cstdint>
#include <span>

namespace emberline {

/// What a line's memory does over time.
enum class Trend {
  /// It grew in several steps, and was still growing in the second half.
  growing,
  /// It grew in one step, or stopped growing, as a cache does when it is full.
  grew_once,
  /// It rises and falls, or much is allocated and freed again between the moments.
  churns,
  steady,
};

struct Growth {
  Trend trend = Trend::steady;
  /// What was gained after the first moment and never given back.
  std::int64_t amount = 0;
};

/// `held` is what was held at each of three or more moments. `allocated` is what was allocated
/// between the first and the last, or 0 if that is not known.
///
///     10 20 30 40    growing, by 30
///     10 40 40 40    grew once, by 30
///     10 40 10 12    churns
Growth growth_of(std::span<const std::int64_t> held, std::int64_t allocated);

}  // namespace emberline
