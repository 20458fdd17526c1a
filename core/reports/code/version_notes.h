#pragma once
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/history/current_code.h"
#include "core/reports/code/line_view.h"

// Says in plain words which version of a file its costs come from, and how far they can be trusted.
namespace emberline {

enum class VersionSource {
  /// The file as it is or was on disk, which fits the profile.
  disk,
  commit,
  /// The profile tells nothing for or against this version of this file.
  assumed,
  /// No version fits the profile.
  none,
};

/// The version of one recorded path in one run.
struct VersionInfo {
  /// The recorded path.
  std::string recorded;
  bool baseline = false;
  VersionSource source = VersionSource::disk;
  /// The full hash, if the version is a commit's.
  std::optional<std::string> commit;
  /// Names the version, such as `commit 1a2b3c4`.
  std::string label;
  /// Whether the current text differs from it.
  bool differs = false;
  /// The share, from 0 to 1, of this file's cost that lies on lines which have since been edited or
  /// removed. Each sample counts for its innermost line in the file.
  double changed_share = 0;
  /// The URI under which the version can be read. Only the daemon fills this in.
  std::optional<std::string> uri;
};

struct VersionNotes {
  std::vector<VersionInfo> versions;
  /// Sentences that say why costs are missing or may be on the wrong lines.
  std::vector<std::string> warnings;
  /// Sentences that say where the costs come from.
  std::vector<std::string> notes;
  /// A few words for a status bar. It is empty if the costs come from the text as it is.
  std::string status;
};

/// With a `function`, the notes are only about those frames, which are all in the file of one name.
VersionNotes describe_versions(const LineView& view, const PlacedFile& file,
                               const std::set<FrameId>* function = nullptr);

/// Rows at the granularity of lines pair the runs of a comparison by line number, as pprof does.
/// This returns a warning if sampled lines of the user's own code have moved between the runs.
std::optional<std::string> warn_of_moved_lines(CurrentCode& code, const std::stop_token& stop);

}  // namespace emberline
