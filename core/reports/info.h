#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/profile.h"

namespace emberline {

struct MetricInfo : Metric {
  /// The value that counts as 100% when no filter is on.
  std::int64_t total = 0;
  /// See `MetricMeaning`.
  std::string title;
  std::string description;
};

/// A binary that was mapped into the process. Addresses are hexadecimal text, since they may not
/// fit a JavaScript number.
struct MappingInfo {
  std::string file;
  std::string build_id;
  std::string start;
  std::string limit;
  std::string offset;
  bool has_functions = false;
};

/// The facts about a profile that do not depend on a view.
struct Info {
  std::string format;
  /// The profiler or converter that wrote the input. It is empty if the input does not show that.
  std::string writer;
  std::vector<MetricInfo> metrics;
  /// The metric that is shown when a view names none.
  std::string default_metric;
  /// When the profile was recorded, in RFC 3339 and UTC. It is empty if unknown.
  std::string time;
  std::int64_t duration_nanos = 0;
  std::int64_t period = 0;
  Metric period_type;
  std::vector<std::string> comments;
  std::string doc_url;
  std::vector<MappingInfo> mappings;
  std::vector<std::string> label_keys;
  std::uint64_t sample_count = 0;
  /// The time from the start of the first sample to the end of the last, if samples have times.
  std::optional<std::int64_t> timeline_nanos;
  bool comparison = false;
  bool has_native_frames = false;
  bool estimated_stacks = false;
  /// Whether any frame has a line. If none has, `line_quality` says nothing.
  bool has_lines = false;
  LineQuality line_quality = LineQuality::exact;
  /// How far to trust the lines, if the profiler may put a cost on one near the true line.
  std::string line_caveat;
  std::optional<Recording> recording;
  /// The metric that `View::held_at` can show for any moment. It is empty if there is none.
  std::string held_metric;
  std::vector<HeapSnapshot> snapshots;
  /// The timeline has each thread's samples in order, but not at their true times.
  bool has_only_order = false;
};

Info info(const Profile& profile);

}  // namespace emberline
