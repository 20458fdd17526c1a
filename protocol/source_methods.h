#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/locate/path_settings.h"
#include "core/reports/code/cells.h"
#include "core/reports/code/version_notes.h"
#include "protocol/query.h"

// The methods that connect a profile to local source files. Line numbers count from 1 and refer to
// a file's current text.
namespace emberline {

struct ContextQuery : Query {
  /// Only the samples that pass through this box count.
  Selection context;
};
EMBERLINE_STRUCT(ContextQuery, (Query), (context))

struct LineCostsParams : ContextQuery {
  std::string uri;
  /// In a comparison where the baseline's own text was not found: whether its functions are moved
  /// to where they now start. By default its lines then stay as they were recorded.
  std::optional<bool> align_runs;
};
EMBERLINE_STRUCT(LineCostsParams, (ContextQuery), (uri, align_runs))
EMBERLINE_STRUCT(LineCost, (Costs), (line))
EMBERLINE_STRUCT(CurrentLineCost, (LineCost), (stale, uncertain, added))
EMBERLINE_ENUM(VersionSource, disk, commit, assumed, none)
EMBERLINE_STRUCT(VersionInfo, (),
                 (recorded, baseline, source, commit, label, differs, changed_share, uri))
struct LineCosts : Summary {
  std::vector<CurrentLineCost> lines;
  /// The version of the open document that the lines refer to. It is absent for a file on disk.
  std::optional<std::int64_t> version;
  /// The costs of lines that are gone. Each has the number of the line above which they stood.
  std::vector<LineCost> removed;
  /// Where the costs come from.
  std::vector<VersionInfo> versions;
};
EMBERLINE_STRUCT(LineCosts, (Summary), (lines, version, removed, versions))
EMBERLINE_REQUEST(LineCostsMethod, "source/lineCosts", LineCostsParams, Reply<LineCosts>);

struct LocateParams : Query, Selection {};
EMBERLINE_STRUCT(LocateParams, (Query, Selection), ())
/// Where the source code of a selected box is.
struct Located {
  /// Absent if no local file was found. `reason` then says why, in a sentence for the user. With a
  /// `uri`, a `reason` says why the line is in doubt.
  std::optional<std::string> uri;
  /// 0 if the profile has no line.
  std::int32_t line = 0;
  std::optional<std::string> reason;
  /// The recorded path, if there is one. If `uri` is absent, the user can be asked to locate it.
  std::optional<std::string> recorded;
  /// The URIs of the files that fit `recorded` equally well.
  std::vector<std::string> candidates;
  /// If the code is gone, `uri` is absent or only near its place. These then give its recorded
  /// text, for `source/recordedText`, and its line there.
  std::optional<std::string> recorded_uri;
  std::optional<std::int32_t> recorded_line;
};
EMBERLINE_STRUCT(Located, (),
                 (uri, line, reason, recorded, candidates, recorded_uri, recorded_line))
EMBERLINE_REQUEST(LocateMethod, "source/locate", LocateParams, Reply<Located>);

struct OwnFileList {
  /// The recorded paths that name the user's own files.
  std::vector<std::string> files;
};
EMBERLINE_STRUCT(OwnFileList, (), (files))
EMBERLINE_REQUEST(OwnFilesMethod, "source/ownFiles", ProfileParams, Reply<OwnFileList>);

/// A recorded path for which no local file was found.
struct MissingFile {
  std::string recorded;
  /// The URIs of the local files that it might name.
  std::vector<std::string> candidates;
  /// The path is that of a library, a toolchain or the system.
  bool library = false;
};
EMBERLINE_STRUCT(MissingFile, (), (recorded, candidates, library))
struct MissingFiles {
  std::vector<MissingFile> files;
};
EMBERLINE_STRUCT(MissingFiles, (), (files))
EMBERLINE_REQUEST(MissingFilesMethod, "source/missingFiles", ProfileParams, Reply<MissingFiles>);

/// Asks for a path mapping that takes `recorded` to `uri`, and so finds its neighbours too.
struct InferMappingParams {
  std::string recorded;
  /// The local file that the user chose for the recorded path.
  std::string uri;
};
EMBERLINE_STRUCT(InferMappingParams, (), (recorded, uri))
EMBERLINE_STRUCT(PathMapping, (), (from, to))
EMBERLINE_REQUEST(InferMappingMethod, "source/inferMapping", InferMappingParams, PathMapping);

/// Names the Git revisions that a profile and its baseline were recorded from. One that is empty is
/// looked for, and one that is absent stays as it is.
struct Revisions {
  std::optional<std::string> revision;
  std::optional<std::string> base_revision;
};
EMBERLINE_STRUCT(Revisions, (), (revision, base_revision))
struct RevisionParams : ProfileParams, Revisions {};
EMBERLINE_STRUCT(RevisionParams, (ProfileParams, Revisions), ())
/// The result has the commits' hashes, since a name such as `HEAD~3` does not keep its meaning.
EMBERLINE_REQUEST(SetRevisionMethod, "source/setRevision", RevisionParams, Revisions);

struct RecordedTextParams {
  /// As a `VersionInfo` or a `Located` gives it.
  std::string uri;
  /// A local file, and a line of its current text that is to be found in the recorded one.
  std::optional<std::string> current_uri;
  std::optional<std::int32_t> current_line;
};
EMBERLINE_STRUCT(RecordedTextParams, (), (uri, current_uri, current_line))
struct RecordedText {
  std::string text;
  /// The line that `current_line` came from or, if it is new, the place where it was added.
  std::optional<std::int32_t> line;
};
EMBERLINE_STRUCT(RecordedText, (), (text, line))
EMBERLINE_REQUEST(RecordedTextMethod, "source/recordedText", RecordedTextParams, RecordedText);

/// Sent by the daemon when a profile's recorded paths may name different local files than before.
EMBERLINE_NOTIFICATION(SourcesChanged, "source/changed", ProfileParams);

/// Sent by the daemon when a profile's input was rewritten but cannot be used. The last revision
/// stays open.
struct ReloadFailure : ProfileParams {
  std::string message;
};
EMBERLINE_STRUCT(ReloadFailure, (ProfileParams), (message))
EMBERLINE_NOTIFICATION(ReloadFailed, "profile/reloadFailed", ReloadFailure);

using SourceMethods = MethodList<LineCostsMethod, LocateMethod, OwnFilesMethod, MissingFilesMethod,
                                 InferMappingMethod, SetRevisionMethod, RecordedTextMethod,
                                 SourcesChanged, ReloadFailed>;

}  // namespace emberline
