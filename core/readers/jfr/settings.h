#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/readers/common/samples.h"
#include "core/readers/jfr/chunk.h"

namespace emberline::jfr {

/// What a recording's `jdk.ActiveSetting` events say about its samples. Periods are in nanoseconds.
///
/// The JDK states a `period` for each event type, in every chunk and whenever it changes.
/// async-profiler states its options `event`, `interval` and `wall` as the user gave them, and only
/// in its first chunk. One file can hold chunks of both, as with async-profiler's `jfrsync`.
class Settings {
 public:
  /// Reads the settings of the next chunk. Those that the chunk does not state stay as they were.
  void read(Chunk& chunk, Holdings& held);

  bool is_async_profiler() const { return options_.has_value(); }
  /// Whether a `jdk.ExecutionSample` is really one of async-profiler's wall-clock samples.
  bool is_wall_clock(const Value& execution_sample) const;

  /// These return nothing if the period is not stated, or is not a time.
  std::optional<std::int64_t> wall_period() const;
  std::optional<std::int64_t> period_of(const Value& event) const;

 private:
  /// What async-profiler's options mean for its samples.
  struct Options {
    /// Whether it was given `event=wall`, and whether it was given the option `wall`.
    bool is_all_wall = false;
    bool has_wall = false;
    std::optional<std::int64_t> cpu_period;
    std::optional<std::int64_t> wall_period;
  };
  /// For each event type, its periods by the tick from which they hold.
  using Periods = std::map<std::string, std::map<std::int64_t, std::int64_t>, std::less<>>;

  std::optional<Options> options_;
  Periods periods_;
};

}  // namespace emberline::jfr
