#include "core/readers/pprof/recording.h"

#include <algorithm>
#include <ranges>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/io/decimal.h"

namespace emberline::pprof {
namespace {

/// The writer puts a metric's scale into its unit, as in `seconds/1000`.
void split_scale(Metric& metric) {
  const std::size_t slash = metric.unit.rfind('/');
  if (slash == npos) return;
  const std::optional<std::int64_t> scale = parse_integer(metric.unit.substr(slash + 1));
  if (!scale || *scale <= 0) return;
  metric.scale = *scale;
  metric.unit.resize(slash);
}

std::string failure_warning(const Recording& run) {
  std::string text = how_it_failed(run) + ", so this may be only a part of its work";
  // A runtime or a test runner often ends with its version or a time, which explains nothing.
  static const Regex kComplaint(R"((?i)error\b|exception\b|panic|\bfail)", "");
  const std::vector<std::string_view> lines = split(run.last_output, '\n');
  const auto complaint =
      std::ranges::find_if(lines | std::views::reverse, [](std::string_view line) {
        return kComplaint.found_in(line) && line.find("log of this run") == npos;
      });
  const std::string_view telling = trim(complaint == lines.rend() ? lines.back() : *complaint);
  return telling.empty() ? text : text + "; it printed " + quoted_excerpt(telling);
}

}  // namespace

void read_recording(const pb::Recording& recorded, ReadContext& context) {
  Metadata& metadata = context.out.metadata();
  metadata.format = repair_utf8(recorded.format());
  metadata.writer = repair_utf8(recorded.writer());
  metadata.line_quality = static_cast<LineQuality>(
      std::clamp(recorded.line_quality(), 0, static_cast<int>(LineQuality::function_start)));
  metadata.line_caveat = printable(repair_utf8(recorded.line_caveat()));
  for (const pb::SourceChecksum& entry : recorded.source_checksum())
    metadata.source_checksums[entry.path()] = entry.sha256();
  metadata.estimated_stacks = recorded.estimated_stacks();
  std::ranges::for_each(context.out.metrics(), split_scale);
  for (Metric& metric : context.out.metrics())
    metric.has_times = std::ranges::count(recorded.metric_without_times(), metric.name) == 0;
  metadata.held_metric = recorded.held_metric();
  SampleTable& samples = context.out.samples();
  samples.time.assign(recorded.sample_time().begin(), recorded.sample_time().end());
  samples.held.assign(recorded.sample_held().begin(), recorded.sample_held().end());
  samples.lifetime.assign(recorded.sample_lifetime().begin(), recorded.sample_lifetime().end());

  Recording& run = metadata.recording.emplace(
      Recording{.command = {recorded.command().begin(), recorded.command().end()},
                .profiler = recorded.profiler(),
                .status = recorded.status(),
                .signal = printable(recorded.signal()),
                .interrupted = recorded.interrupted(),
                .failed = recorded.failed(),
                .wall_nanos = recorded.wall_nanos(),
                .last_output = recorded.last_output(),
                .notes = {recorded.note().begin(), recorded.note().end()}});
  if (run.failed) context.warnings.note(failure_warning(run));
  for (const std::string& note : run.notes) context.warnings.note(printable(repair_utf8(note)));
}

}  // namespace emberline::pprof
