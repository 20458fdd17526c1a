#include "core/reports/info.h"

#include <algorithm>
#include <set>

#include <fmt/chrono.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/metric_names.h"
#include "core/model/metrics.h"
#include "core/model/times.h"

namespace emberline {

Info info(const Profile& profile) {
  const Metadata& metadata = profile.metadata;
  const Symbols& symbols = profile.symbols;
  Info result{
      .format = metadata.format,
      .writer = metadata.writer,
      .default_metric = profile.metrics[default_metric(profile)].name,
      .duration_nanos = metadata.duration_nanos,
      .period = metadata.period,
      .period_type = metadata.period_type,
      .comments = metadata.comments,
      .doc_url = metadata.doc_url,
      .sample_count = profile.samples.size(),
      .comparison = profile.is_comparison(),
      .has_native_frames = std::ranges::any_of(
          symbols.frames, [](const Frame& frame) { return (frame.flags & kNativeFrame) != 0; }),
      .estimated_stacks = metadata.estimated_stacks,
      .has_lines =
          std::ranges::any_of(symbols.frames, [](const Frame& frame) { return frame.line != 0; }),
      .line_quality = metadata.line_quality,
      .line_caveat = metadata.line_caveat,
      .recording = metadata.recording,
      .held_metric = metadata.held_metric,
      .snapshots = metadata.snapshots,
      .has_only_order = has_only_order(metadata)};
  if (!profile.samples.time.empty()) result.timeline_nanos = end_time(profile);
  if (metadata.time_nanos != 0) {
    const std::time_t seconds = metadata.time_nanos / 1'000'000'000;
    result.time = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(seconds));
  }
  for (std::size_t m = 0; m < profile.metrics.size(); ++m) {
    const auto [title, description] = meaning_of(profile.metrics[m], metadata.format);
    result.metrics.push_back({profile.metrics[m], metric_total(profile, m), title, description});
  }
  std::uint64_t copied = 0;
  for (const MappingId id : ids(symbols.mappings, 1)) {
    const Mapping& mapping = symbols.mappings[id];
    copied += symbols.strings[mapping.file].size() + symbols.strings[mapping.build_id].size();
    if (copied > most_copied_text(profile.memory_limit))
      throw Error(ErrorKind::over_limit, "the names of its binaries need too much memory");
    result.mappings.push_back({std::string(symbols.strings[mapping.file]),
                               std::string(symbols.strings[mapping.build_id]), hex(mapping.start),
                               hex(mapping.limit), hex(mapping.offset), mapping.has_functions});
  }
  std::set<StringId> keys;
  for (const Label& label : profile.label_sets.labels) keys.insert(label.key);
  for (const StringId key : keys) result.label_keys.emplace_back(symbols.strings[key]);
  std::ranges::sort(result.label_keys);
  return result;
}

}  // namespace emberline
