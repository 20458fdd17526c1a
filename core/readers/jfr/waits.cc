#include "core/readers/jfr/waits.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/units.h"
#include "core/readers/common/affixes.h"

namespace emberline::jfr {
namespace {

struct WaitKind {
  std::string_view type;
  std::string_view metric;
};

constexpr std::array kWaitKinds{
    WaitKind{"jdk.JavaMonitorEnter", "lock_time"},
    WaitKind{"profiler.NativeLock", "lock_time"},
    WaitKind{"jdk.ThreadPark", "park_time"},
    WaitKind{"jdk.ThreadSleep", "sleep_time"},
    WaitKind{"jdk.JavaMonitorWait", "monitor_wait_time"},
    WaitKind{"jdk.SocketRead", "socket_time"},
    WaitKind{"jdk.SocketWrite", "socket_time"},
    WaitKind{"jdk.FileRead", "file_time"},
    WaitKind{"jdk.FileWrite", "file_time"},
    WaitKind{"jdk.FileForce", "file_time"},
};

std::string object_of_wait(const Value& event) {
  for (const std::string_view field : {"monitorClass", "parkedClass"}) {
    if (const Value type = event[field]) return class_name(type);
  }
  if (!event["port"]) return event["path"].text();
  const std::string host = event["host"].text();
  return fmt::format("{}:{}", host.empty() ? event["address"].text() : host,
                     event["port"].integer());
}

std::optional<std::size_t> index_of_metric(const std::vector<Metric>& metrics,
                                           std::string_view name) {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? std::nullopt
                                : std::optional<std::size_t>(found - metrics.begin());
}

}  // namespace

bool Waits::read(const Value& event, const Chunk& chunk) {
  const auto* const kind = std::ranges::find(kWaitKinds, event.type().name, &WaitKind::type);
  if (kind == kWaitKinds.end()) return false;
  const std::int64_t ticks = event["startTime"].integer();
  const std::int64_t start = chunk.nanos_at(ticks);
  const std::int64_t end = chunk.nanos_at(saturating_add(ticks, event["duration"].integer()));
  held_.keep(waits_,
             {kind->metric, stacks_.stack_of(event["stackTrace"]),
              stacks_.with_label(stacks_.labels_of(event), "waits_for", object_of_wait(event)),
              start, elapsed(start, end)});
  return true;
}

LabelSetId Waits::note_state(const Value& event, LabelSetId labels) {
  const std::string text = event["state"].text();
  std::string_view state = text;
  if (!take_prefix(state, "STATE_") || state == "DEFAULT") return labels;
  if (state != "RUNNABLE") held_.keep(sleeping_, out_.samples().size());
  return stacks_.with_label(labels, "state", to_lower(state));
}

void Waits::finish(Warnings& warnings) {
  // The metrics have one order, whichever wait came first.
  for (const WaitKind& kind : kWaitKinds) {
    if (std::ranges::count(waits_, kind.metric, &Wait::metric) > 0)
      samples_.metric(kind.metric, "nanoseconds");
  }
  const std::optional<std::size_t> wall = index_of_metric(out_.metrics(), "wall");
  const auto off_cpu = [&] { return samples_.metric("off_cpu", "nanoseconds"); };
  for (const Wait& wait : waits_) {
    samples_.set(samples_.metric(wait.metric, "nanoseconds"), wait.nanos);
    if (!wall) samples_.set(off_cpu(), wait.nanos);
    samples_.add(wait.stack, wait.labels, wait.start);
  }
  if (wall && !sleeping_.empty()) {
    const std::size_t waiting = off_cpu();
    std::vector<std::vector<std::int64_t>>& values = out_.samples().values;
    for (const std::size_t sample : sleeping_) values[waiting][sample] = values[*wall][sample];
  }
  point_out_locks(warnings);
}

/// A view of CPU time shows nothing of a program that is mostly kept waiting.
void Waits::point_out_locks(Warnings& warnings) const {
  const auto sum_of = [&](std::string_view name) {
    double sum = 0;
    if (const std::optional<std::size_t> metric = index_of_metric(out_.metrics(), name)) {
      for (const std::int64_t value : out_.samples().values[*metric])
        sum += static_cast<double>(value);
    }
    return sum;
  };
  constexpr double kWorthSaying = 1e9;
  const double running = std::max(sum_of("cpu"), sum_of("cpu_time"));
  const double locked = sum_of("lock_time");
  if (running == 0 || locked < std::max(running, kWorthSaying)) return;
  warnings.note(fmt::format(
      "its threads waited {} for locks and ran for {}; the metric lock_time shows where",
      format_value(locked, "ns"), format_value(running, "ns")));
}

}  // namespace emberline::jfr
