#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/locate/path_settings.h"
#include "core/reports/code/cells.h"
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
  /// In a comparison, whether the baseline's lines are renumbered to match the other run (see
  /// `Placement`). The default is false.
  std::optional<bool> align_runs;
};
EMBERLINE_STRUCT(LineCostsParams, (ContextQuery), (uri, align_runs))
EMBERLINE_STRUCT(LineCost, (Costs), (line))
EMBERLINE_STRUCT(CurrentLineCost, (LineCost), (stale, uncertain))
struct LineCosts : Summary {
  std::vector<CurrentLineCost> lines;
  /// The version of the open document that the lines refer to. It is absent for a file on disk.
  std::optional<std::int64_t> version;
};
EMBERLINE_STRUCT(LineCosts, (Summary), (lines, version))
EMBERLINE_REQUEST(LineCostsMethod, "source/lineCosts", LineCostsParams, Reply<LineCosts>);

struct LocateParams : Query, Selection {};
EMBERLINE_STRUCT(LocateParams, (Query, Selection), ())
/// Where the source code of a selected box is.
struct Located {
  /// Absent if no local file was found. `reason` then says why, in a sentence for the user.
  std::optional<std::string> uri;
  /// 0 if the profile has no line.
  std::int32_t line = 0;
  std::optional<std::string> reason;
  /// The recorded path, if there is one. If `uri` is absent, the user can be asked to locate it.
  std::optional<std::string> recorded;
  /// The URIs of the files that fit `recorded` equally well.
  std::vector<std::string> candidates;
};
EMBERLINE_STRUCT(Located, (), (uri, line, reason, recorded, candidates))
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
};
EMBERLINE_STRUCT(MissingFile, (), (recorded, candidates))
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
                                 InferMappingMethod, SourcesChanged, ReloadFailed>;

}  // namespace emberline
