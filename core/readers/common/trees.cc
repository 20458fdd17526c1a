#include "core/readers/common/trees.h"

#include <algorithm>

#include "core/io/decimal.h"

namespace emberline {
namespace {

/// How many open spans an end event is compared with. The bound keeps a file full of unmatched
/// events from taking quadratic time.
constexpr std::size_t kSearchDepth = 64;

}  // namespace

std::vector<std::uint32_t> parents_first(std::vector<std::uint32_t>& parents, Warnings& warnings) {
  enum class State : std::uint8_t { unseen, on_path, placed };
  std::vector<State> states(parents.size());
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> path;
  // From each node, climb until a root or a node that is already placed. Then place that path from
  // the top down.
  for (std::uint32_t first = 0; first < parents.size(); ++first) {
    for (std::uint32_t node = first; node != kNoParent && states[node] == State::unseen;
         node = parents[node]) {
      states[node] = State::on_path;
      path.push_back(node);
      const std::uint32_t parent = parents[node];
      if (parent != kNoParent && (parent >= parents.size() || states[parent] == State::on_path)) {
        warnings.skipped("a link to a caller that is missing or is its own callee", "node",
                         node + 1);
        parents[node] = kNoParent;
      }
    }
    for (; !path.empty(); path.pop_back()) states[order.emplace_back(path.back())] = State::placed;
  }
  return order;
}

std::vector<StackId> link_stacks(ReadContext& context, std::vector<std::uint32_t>& parents,
                                 const std::vector<LocationId>& locations) {
  std::vector<StackId> stacks(parents.size());
  for (const std::uint32_t node : parents_first(parents, context.warnings)) {
    const StackId caller = parents[node] == kNoParent ? StackId::empty : stacks[parents[node]];
    stacks[node] = locations[node] == LocationId::none
                       ? caller
                       : context.out.stacks().push(caller, locations[node]);
  }
  return stacks;
}

void SpanPairer::advance(std::int64_t time) {
  if (time == now_) return;
  now_ = time;
  latest_ = std::max(latest_, time);
  stray_closes_ = stray_closes_ || !early_closes_.empty();
  early_closes_.clear();
}

void SpanPairer::add(const TimedCall& span) {
  spans_.push_back(span);
  latest_ = std::max(latest_, span.end);
}

void SpanPairer::open(std::int64_t time, std::uint32_t frame) {
  advance(time);
  if (const auto early = std::ranges::find(early_closes_, frame); early != early_closes_.end()) {
    early_closes_.erase(early);
    return;
  }
  open_.push_back(spans_.size());
  spans_.push_back({time, time, frame});
}

void SpanPairer::close(std::int64_t time, std::uint32_t frame) {
  advance(time);
  for (std::size_t depth = 1; depth <= std::min(open_.size(), kSearchDepth); ++depth) {
    const auto entry = open_.end() - static_cast<std::ptrdiff_t>(depth);
    if (frame != kAnyFrame && spans_[*entry].frame != frame) continue;
    spans_[*entry].end = time;
    open_.erase(entry);
    return;
  }
  if (early_closes_.size() < kSearchDepth) {
    early_closes_.push_back(frame);
  } else {
    stray_closes_ = true;
  }
}

std::vector<TimedCall> SpanPairer::finish(Warnings& warnings) && {
  if (stray_closes_ || !early_closes_.empty()) {
    warnings.note("some events end a span that never began; they were ignored");
  }
  if (!open_.empty()) {
    warnings.note("some spans never end; they last until their thread's last event");
  }
  for (const std::size_t span : open_) spans_[span].end = latest_;
  return std::move(spans_);
}

void flatten_spans(std::vector<TimedCall> spans, std::int64_t rounding, Warnings& warnings,
                   const std::function<StackId(StackId, std::uint32_t)>& push,
                   const std::function<void(StackId, std::int64_t, std::int64_t)>& emit) {
  // Sort parents before their children: by start, and then the longer span first.
  std::ranges::stable_sort(spans, [](const TimedCall& a, const TimedCall& b) {
    return a.start != b.start ? a.start < b.start : a.end > b.end;
  });
  struct Open {
    StackId stack;
    std::int64_t end;
  };
  std::vector<Open> open;
  std::int64_t now = 0;
  // Emits everything from `now` up to `time`, and pops the spans that have ended by then.
  const auto advance = [&](std::int64_t time) {
    for (; !open.empty(); open.pop_back()) {
      const std::int64_t until = std::min(time, open.back().end);
      if (until > now) emit(open.back().stack, now, elapsed(now, until));
      now = until;
      if (open.back().end > time) break;
    }
    now = time;
  };
  for (TimedCall& span : spans) {
    if (span.end <= span.start) continue;
    advance(span.start);
    const auto follows = [&](const Open& other) {
      return elapsed(span.start, other.end) <= rounding && span.end > other.end;
    };
    while (!open.empty() && follows(open.back())) open.pop_back();
    if (!open.empty() && span.end > open.back().end) {
      if (elapsed(open.back().end, span.end) > rounding)
        warnings.note("some spans outlast the span that they began in, and were clipped to it");
      span.end = open.back().end;
    }
    check_depth(open.size() + 1);
    open.push_back({push(open.empty() ? StackId::empty : open.back().stack, span.frame), span.end});
  }
  advance(INT64_MAX);
}

}  // namespace emberline
