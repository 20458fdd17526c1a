#pragma once
#include <cstdint>
#include <optional>
#include <string>

namespace emberline {

/// Names a row or a box's function by content, so that it survives a filter or a reload. It depends
/// on the granularity, and fits a JavaScript number.
using FrameKey = std::int64_t;

/// What a row or a box stands for, as far as the view's granularity tells things apart.
struct Place {
  FrameKey key = 0;
  /// Never empty: failing a function's name, it is the file, `[binary]` or `<unknown>`.
  std::string name;
  /// As recorded; empty if unknown, or if the row spans several files.
  std::string file;
  /// 0 unless the granularity is `lines` or `addresses`.
  std::int32_t line = 0;
  std::optional<std::int32_t> column;
  std::optional<std::string> address;
  /// Its `RowId` in the analysis that it came from. It is not sent to clients.
  std::uint32_t row_id = 0;
};

struct SelfTotal {
  std::int64_t self = 0;
  std::int64_t total = 0;
};

/// pprof's flat and cum. In a comparison they are the change, and both sides are given too.
struct Costs : SelfTotal {
  std::optional<SelfTotal> before;
  std::optional<SelfTotal> after;
};

enum class Inlining { never, sometimes, always };

struct Row : Place, Costs {
  Inlining inlined = Inlining::never;
};

}  // namespace emberline
