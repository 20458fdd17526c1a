#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include "core/view/verdict.h"

namespace emberline {

/// Identifies a row by a hash of its name, file and so on, so it stays the same across filters and
/// reloads. It depends on the granularity, and fits a JavaScript number.
using FrameKey = std::int64_t;

/// The code that a row or a box stands for, in as much detail as the view's granularity has.
struct Place {
  FrameKey key = 0;
  /// Never empty. Without a function name it is the file, `[binary]`, `<unknown>` or `(none)`.
  std::string name;
  /// The recorded path. It is empty if unknown, or if the row spans several files.
  std::string file;
  /// 0 unless the granularity is `lines` or `addresses`.
  std::int32_t line = 0;
  std::optional<std::int32_t> column;
  std::optional<std::string> address;
  /// The `RowId` in the analysis that produced this place. It is not sent to clients.
  std::uint32_t row_id = 0;
};

struct SelfTotal {
  std::int64_t self = 0;
  std::int64_t total = 0;
};

struct Judgements {
  Judgement self;
  Judgement total;
};

/// Self and total cost (pprof's flat and cum). In a comparison they are the change, after minus
/// before, and `before` and `after` are set.
struct Costs : SelfTotal {
  std::optional<SelfTotal> before;
  std::optional<SelfTotal> after;
  /// Whether each change is beyond noise. See `Analysis::noise` for when it is absent.
  std::optional<Judgements> judged;

  /// Whether noise may explain the change in total cost.
  bool may_be_noise() const { return judged && judged->total.verdict != Verdict::changed; }
};

/// Whether none, some or all of the frames of a row or box were inlined into their callers.
enum class Inlining { never, sometimes, always };

/// How much of a total cost was running and how much waiting, in nanoseconds.
struct TimeSplit {
  std::int64_t running = 0;
  std::int64_t waiting = 0;
};

struct Row : Place, Costs {
  Inlining inlined = Inlining::never;
  /// Only the table of functions has it, and only for a profile that tells the two apart.
  std::optional<TimeSplit> time;
};

}  // namespace emberline
