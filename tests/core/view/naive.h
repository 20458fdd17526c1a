#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "core/view/view.h"

// The engine's rules, applied to one sample at a time and with no regard for speed. Each name, file
// and binary is a single letter, so a pattern such as `^[AB]$` is matched by looking for its
// letters.
namespace emberline::test::naive {

struct Frame {
  std::string name;
  std::string file;
  int line = 0;
  int column = 0;
  bool is_native = false;
  /// These two are the same for all frames of a location.
  std::string binary;
  std::uint64_t address = 0;
};
/// The outermost frame comes first, and the others are inlined into it.
using Location = std::vector<Frame>;

struct Sample {
  /// The root comes first.
  std::vector<Location> stack;
  /// The values of the two metrics.
  std::int64_t events = 0;
  std::int64_t cost = 0;
  /// The label `k`. It is empty if the sample has none.
  std::string label;
  std::string thread;
  std::int64_t time = 0;
  /// What it holds of `cost`, and for how long.
  std::int64_t held = 0;
  std::int64_t lifetime = 0;
};

/// What a sample weighs, or the sum over several.
struct Amount {
  std::int64_t before = 0;
  std::int64_t after = 0;
  /// What a mean is divided by. It is 0 unless the view asks for means.
  std::int64_t count = 0;

  std::int64_t change() const { return after - before; }
  std::int64_t width() const { return after + before; }
  std::int64_t figure() const { return count == 0 ? change() : change() / count; }
  void add(const Amount& other) {
    *this = {before + other.before, after + other.after, count + other.count};
  }
};

/// A sample as a view leaves it.
struct Seen : Amount {
  /// Its index among the recorded samples.
  std::size_t index = 0;
  std::vector<Frame> frames;
  std::vector<std::string> label_keys;
};

/// Files named `x` count as the user's own.
std::vector<Seen> apply(const View& view, const std::vector<Sample>& samples);
/// The base of percentages.
std::int64_t total(const View& view, const std::vector<Sample>& samples);

/// What tells a frame's row from others.
std::string identity(const Frame& frame, const View& view);

}  // namespace emberline::test::naive
