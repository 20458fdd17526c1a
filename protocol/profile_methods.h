#pragma once
#include <optional>
#include <string>
#include <vector>

#include "core/history/recorded_code.h"
#include "core/load/load.h"
#include "core/reports/info.h"
#include "protocol/lsp.h"
#include "protocol/pyroscope_methods.h"
#include "protocol/query.h"

// Opening and closing profiles.
namespace emberline {

EMBERLINE_ENUM(BaseMode, diff, subtract)
EMBERLINE_ENUM(DemangleMode, simple, templates, full, none)
EMBERLINE_OPTIONS(NativeOptions, (), (binaries, run_tools, tools, tool_timeout))
EMBERLINE_OPTIONS(LoadOptions, (NativeOptions),
                  (base_mode, normalize, demangle, symbolize, add_comment, all_frames, series,
                   as_runs))

EMBERLINE_OPTIONS(VersionOptions, (), (revision, base_revision, just_recorded))

struct OpenOptions : LoadOptions, VersionOptions {
  /// The inputs of the baseline, if the profile is to be compared with one.
  std::vector<std::string> base;
  /// For URLs: how long the server should profile, and how long to wait for it, both in seconds. 0
  /// chooses the default.
  double seconds = 0;
  double timeout = 0;
  /// For a series from a URL: how often to fetch it, and how many seconds apart.
  std::uint32_t snapshots = 6;
  double interval = 10;
};
EMBERLINE_OPTIONS(OpenOptions, (LoadOptions, VersionOptions),
                  (base, seconds, timeout, snapshots, interval))

struct OpenParams : OpenOptions {
  /// The inputs to merge, as paths, file URIs or URLs.
  std::vector<std::string> sources;
  /// If this is set, the daemon reports the load's progress with `$/progress`.
  std::optional<ProgressToken> work_done_token;
  /// If this is set, a load that takes over a second sends `profile/partial`.
  std::optional<ProgressToken> partial_result_token;
  PyroscopeServer pyroscope;
  /// Whether the load waits for debuginfod. A client that draws a graph calls `symbols/fetch`
  /// instead, so this is no field of the protocol.
  bool awaits_symbols = false;
};
EMBERLINE_STRUCT(OpenParams, (OpenOptions),
                 (sources, work_done_token, partial_result_token, pyroscope))

EMBERLINE_STRUCT(Metric, (), (name, unit, scale))
EMBERLINE_STRUCT(MetricInfo, (Metric), (total, has_times, title, description))
EMBERLINE_STRUCT(HeapSnapshot, (), (name, time))
EMBERLINE_STRUCT(MappingInfo, (), (file, build_id, start, limit, offset, has_functions))
EMBERLINE_ENUM(LineQuality, exact, self_only, function_start)
EMBERLINE_STRUCT(Recording, (),
                 (command, profiler, status, signal, interrupted, failed, wall_nanos, last_output,
                  notes))
EMBERLINE_STRUCT(Info, (),
                 (format, metrics, default_metric, time, duration_nanos, period, period_type,
                  comments, doc_url, mappings, label_keys, sample_count, timeline_nanos, comparison,
                  has_native_frames, estimated_stacks, line_quality, has_lines, writer, recording,
                  held_metric, snapshots, has_only_order, line_caveat))

/// Describes one revision of an open profile.
struct Opened : Info, Revised {
  ProfileId profile = 0;
  /// The local files that were read. For a URL, this is the file where its download is kept.
  std::vector<std::string> sources;
  std::vector<std::string> base;
  std::vector<std::string> warnings;
  std::vector<std::string> missing_binaries;
};
EMBERLINE_STRUCT(Opened, (Info, Revised), (profile, sources, base, warnings, missing_binaries))

EMBERLINE_REQUEST(OpenMethod, "profile/open", OpenParams, Opened);
EMBERLINE_REQUEST(InfoMethod, "profile/info", ProfileParams, Opened);
EMBERLINE_REQUEST(CloseMethod, "profile/close", ProfileParams, Nothing);
/// Sent by the daemon when a profile was reloaded. It keeps its id and has a new revision.
EMBERLINE_NOTIFICATION(ProfileChanged, "profile/changed", Opened);

/// The beginning of a file that is still being read, as a profile of its own. The daemon closes it
/// when it has sent the next, or when the load ends.
struct PartialProfile {
  ProgressToken token;
  Opened opened;
  /// How much of the file it holds, from 0 to 1.
  double share = 0;
};
EMBERLINE_STRUCT(PartialProfile, (), (token, opened, share))
EMBERLINE_NOTIFICATION(ProfilePartial, "profile/partial", PartialProfile);

using ProfileMethods =
    MethodList<OpenMethod, InfoMethod, CloseMethod, ProfileChanged, ProfilePartial>;

}  // namespace emberline
