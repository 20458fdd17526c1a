#pragma once
#include <cstdint>

namespace emberline {

/// Whether a difference between the sides of a comparison is real. `noise` also covers a change
/// that is too small to pass the threshold, and `too_few` is about samples.
enum class Verdict { changed, noise, too_few };

struct Judgement {
  Verdict verdict = Verdict::noise;
  /// The true change lies from `low` to `high`, which have the unit of the costs.
  std::int64_t low = 0;
  std::int64_t high = 0;
};

/// One cost on both sides of a comparison.
struct Change : Judgement {
  std::int64_t before = 0;
  std::int64_t after = 0;
  std::int64_t change = 0;
};

}  // namespace emberline
