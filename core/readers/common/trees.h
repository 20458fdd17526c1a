#pragma once
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/readers/reader.h"

// Builds stacks from two other ways of recording them: nodes that link to their parents, and spans
// of time that nest.
namespace emberline {

/// The parent of a root node.
inline constexpr std::uint32_t kNoParent = UINT32_MAX;
/// The parent of a node whose recorded parent is not in the file.
inline constexpr std::uint32_t kLostParent = UINT32_MAX - 1;

/// Returns all node indexes, ordered so that each node comes after its parent. `parents[n]` is the
/// index of node n's parent. A link that is out of range or closes a cycle is set to `kNoParent`,
/// with a warning. Takes linear time and does not recurse.
std::vector<std::uint32_t> parents_first(std::vector<std::uint32_t>& parents, Warnings& warnings);

/// Returns the stack of each node, where node n puts `locations[n]` on top of its parent's stack. A
/// node whose location is `none` shares its parent's stack. Repairs `parents` as `parents_first`
/// does.
std::vector<StackId> link_stacks(ReadContext& context, std::vector<std::uint32_t>& parents,
                                 const std::vector<LocationId>& locations);

/// A span: an interval during which a frame was on one thread's stack.
struct TimedCall {
  std::int64_t start = 0;
  std::int64_t end = 0;
  /// The reader's own number for the frame.
  std::uint32_t frame = 0;
};

/// Turns one thread's "begin" and "end" events into spans. Events must come in order of time. At
/// one instant an end may come before its begin; such a pair has no length and is dropped.
class SpanPairer {
 public:
  /// The frame of an end event that does not say which span it ends.
  static constexpr std::uint32_t kAnyFrame = UINT32_MAX;

  /// Adds a span that is already complete.
  void add(const TimedCall& span);
  void open(std::int64_t time, std::uint32_t frame);
  /// Ends the innermost open span of `frame`. Spans that began inside that one stay open.
  void close(std::int64_t time, std::uint32_t frame);
  /// Returns the spans. Any that is still open ends at the latest time seen. Warns of events that
  /// had no partner.
  std::vector<TimedCall> finish(Warnings& warnings) &&;

 private:
  void advance(std::int64_t time);

  std::vector<TimedCall> spans_;
  /// The indexes in `spans_` of the open spans, outermost first.
  std::vector<std::size_t> open_;
  /// The frames of unmatched end events at the time `now_`, whose begin events may still follow.
  std::vector<std::uint32_t> early_closes_;
  std::int64_t now_ = INT64_MIN;
  std::int64_t latest_ = INT64_MIN;
  bool stray_closes_ = false;
};

/// Turns one thread's spans into samples. Calls `emit(stack, start, length)`, in order of time, for
/// each interval in which a span is the innermost. For example, `a` from 0 to 10 and `b` from 2 to
/// 5 give (a, 0, 2), (a;b, 2, 3) and (a, 5, 5).
///
/// `push(caller, frame)` must return the stack of a span. Of two spans with equal times, the
/// earlier in `spans` is the parent. A span that outlasts its parent is clipped, with a warning.
///
/// `rounding` is how far the times may be off. A span that overlaps the end of another by no more
/// than that follows it, and one that outlasts its parent by no more is clipped without a warning.
void flatten_spans(std::vector<TimedCall> spans, std::int64_t rounding, Warnings& warnings,
                   const std::function<StackId(StackId, std::uint32_t)>& push,
                   const std::function<void(StackId, std::int64_t, std::int64_t)>& emit);

}  // namespace emberline
