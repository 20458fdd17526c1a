#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/warnings.h"
#include "core/readers/common/text_table.h"

namespace emberline::perf {

/// Turns perf's events into metrics. Each event is a metric in which a sample weighs its period,
/// and the first event is the default. The metric `samples` counts only that event's samples.
///
/// A hybrid CPU records an event once for each kind of core, as in `cpu_core/cycles/P` and
/// `cpu_atom/cycles/P`. These count as one event, `cycles:P`, and also keep a metric each.
class Events {
 public:
  Events(SampleWriter& samples, Holdings& held) : samples_(samples), events_(held) {}

  /// Sets the values of the sample that is added next. `event` is empty if perf did not print it.
  void set_values(const std::string& event, std::optional<std::int64_t> period, bool has_frames);
  /// Warns of each event none of whose samples has a frame, since its table would be empty.
  void report(Warnings& warnings);

 private:
  struct Event {
    std::size_t metric = 0;
    /// The metric for all kinds of core. On other CPUs it is `metric`.
    std::size_t sum = 0;
    bool has_frames = false;
  };
  Event add(std::string_view name, bool has_period);

  SampleWriter& samples_;
  TextTable<Event> events_;
  /// The names of the events, in the order of their first samples.
  std::vector<std::string> names_;
  /// The previous sample's event and its number in `events_`, which saves most look-ups.
  std::string last_name_;
  std::uint32_t last_ = 0;
  std::size_t count_ = 0;
  std::size_t default_ = 0;
};

}  // namespace emberline::perf
