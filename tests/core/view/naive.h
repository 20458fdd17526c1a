#pragma once
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "core/view/view.h"

// The engine's rules, one sample at a time and with no regard for speed.
namespace emberline::test::naive {

struct Frame {
  std::string name;
  std::string file;
  int line = 0;
};
/// Outermost first.
using Location = std::vector<Frame>;

struct Sample {
  /// Root first.
  std::vector<Location> stack;
  std::int64_t value = 0;
  /// The label `k`; empty for none.
  std::string label;
};

/// A sample as a view leaves it.
struct Seen {
  std::vector<Frame> frames;
  std::int64_t value = 0;
};

/// Names are capitals and files are lower case, so that a pattern such as `[AB]` or `[x]` can be
/// matched by looking for its letters.
std::vector<Sample> random_samples(std::mt19937& random);
View random_view(std::mt19937& random);

/// For `profile_of`.
std::string as_text(const std::vector<Sample>& samples);

/// Files named `x` are the user's own.
std::vector<Seen> apply(const View& view, const std::vector<Sample>& samples);

/// What tells a frame's row from others.
std::string identity(const Frame& frame, Granularity granularity);

}  // namespace emberline::test::naive
