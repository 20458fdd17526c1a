#pragma once
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/readers/reader.h"

// From the shapes in which formats keep their stacks, to stacks.
namespace emberline {

inline constexpr std::uint32_t kNoParent = UINT32_MAX;
/// The parent of a node that names one which the file lacks.
inline constexpr std::uint32_t kLostParent = UINT32_MAX - 1;

/// The nodes of a forest, each after its parent. Links that lead nowhere or in a circle are cut,
/// with a warning.
std::vector<std::uint32_t> parents_first(std::vector<std::uint32_t>& parents, Warnings& warnings);

/// Each node's stack. A node whose location is `none` adds no frame.
std::vector<StackId> link_stacks(ReadContext& context, std::vector<std::uint32_t>& parents,
                                 const std::vector<LocationId>& locations);

/// The time that one thread spent in one frame.
struct TimedCall {
  std::int64_t start = 0;
  std::int64_t end = 0;
  /// The reader's number for the frame.
  std::uint32_t frame = 0;
};

/// Pairs the events that open and close spans on one thread. They must come in order of time.
class SpanPairer {
 public:
  static constexpr std::uint32_t kAnyFrame = UINT32_MAX;

  void add(const TimedCall& span);
  void open(std::int64_t time, std::uint32_t frame);
  /// Closes the innermost open span of that frame.
  void close(std::int64_t time, std::uint32_t frame);
  /// What is still open ends at the last time seen. Warns of events without a partner.
  std::vector<TimedCall> finish(Warnings& warnings) &&;

 private:
  void advance(std::int64_t time);

  std::vector<TimedCall> spans_;
  std::vector<std::size_t> open_;
  /// Closes at this instant, whose openings may yet come.
  std::vector<std::uint32_t> early_closes_;
  std::int64_t now_ = INT64_MIN;
  std::int64_t latest_ = INT64_MIN;
  bool stray_closes_ = false;
};

/// Nests spans by their times, and calls `emit(stack, start, length)` in order of time for each
/// stretch in which one is innermost. Of two equal spans the first is the parent; one that outlasts
/// its parent is clipped. `push(caller, frame)` gives a span's stack.
void flatten_spans(std::vector<TimedCall> spans, Warnings& warnings,
                   const std::function<StackId(StackId, std::uint32_t)>& push,
                   const std::function<void(StackId, std::int64_t, std::int64_t)>& emit);

}  // namespace emberline
