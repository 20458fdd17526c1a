#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/locate/path_settings.h"
#include "core/reports/code/cells.h"
#include "protocol/query.h"

// From a profile to local source files, and back. Lines are those of a file's current text.
namespace emberline {

struct ContextQuery : Query {
  /// Only the samples that pass through this box count.
  Selection context;
};
EMBERLINE_STRUCT(ContextQuery, (Query), (context))

struct LineCostsParams : ContextQuery {
  std::string uri;
  /// In a comparison, moves the baseline's lines along with the start of their function.
  std::optional<bool> align_runs;
};
EMBERLINE_STRUCT(LineCostsParams, (ContextQuery), (uri, align_runs))
EMBERLINE_STRUCT(LineCost, (Costs), (line))
EMBERLINE_STRUCT(CurrentLineCost, (LineCost), (stale, uncertain))
struct LineCosts : Summary {
  std::vector<CurrentLineCost> lines;
  /// Of the open document that the lines refer to; absent if they refer to the file on disk.
  std::optional<std::int64_t> version;
};
EMBERLINE_STRUCT(LineCosts, (Summary), (lines, version))
EMBERLINE_REQUEST(LineCostsMethod, "source/lineCosts", LineCostsParams, Reply<LineCosts>);

struct LocateParams : Query, Selection {};
EMBERLINE_STRUCT(LocateParams, (Query, Selection), ())
struct Located {
  /// Absent if there is no source; `reason` then says why, in a sentence for the user.
  std::optional<std::string> uri;
  /// 0 if the profile does not say.
  std::int32_t line = 0;
  std::optional<std::string> reason;
  /// The path as recorded, if there is one. Without a `uri`, the user can be asked to locate it.
  std::optional<std::string> recorded;
  /// The URIs of the files that fit `recorded` equally well.
  std::vector<std::string> candidates;
};
EMBERLINE_STRUCT(Located, (), (uri, line, reason, recorded, candidates))
EMBERLINE_REQUEST(LocateMethod, "source/locate", LocateParams, Reply<Located>);

struct OwnFileList {
  /// As recorded.
  std::vector<std::string> files;
};
EMBERLINE_STRUCT(OwnFileList, (), (files))
EMBERLINE_REQUEST(OwnFilesMethod, "source/ownFiles", ProfileParams, Reply<OwnFileList>);

struct MissingFile {
  std::string recorded;
  /// The URIs of the files that it may be.
  std::vector<std::string> candidates;
};
EMBERLINE_STRUCT(MissingFile, (), (recorded, candidates))
struct MissingFiles {
  std::vector<MissingFile> files;
};
EMBERLINE_STRUCT(MissingFiles, (), (files))
EMBERLINE_REQUEST(MissingFilesMethod, "source/missingFiles", ProfileParams, Reply<MissingFiles>);

struct InferMappingParams {
  std::string recorded;
  /// The file that the user says it is.
  std::string uri;
};
EMBERLINE_STRUCT(InferMappingParams, (), (recorded, uri))
EMBERLINE_STRUCT(PathMapping, (), (from, to))
EMBERLINE_REQUEST(InferMappingMethod, "source/inferMapping", InferMappingParams, PathMapping);

/// From the daemon: a profile's paths may now name other files than they did.
EMBERLINE_NOTIFICATION(SourcesChanged, "source/changed", ProfileParams);

/// From the daemon: the profile's file was written again but cannot be used, so the last revision
/// stays.
struct ReloadFailure : ProfileParams {
  std::string message;
};
EMBERLINE_STRUCT(ReloadFailure, (ProfileParams), (message))
EMBERLINE_NOTIFICATION(ReloadFailed, "profile/reloadFailed", ReloadFailure);

using SourceMethods = MethodList<LineCostsMethod, LocateMethod, OwnFilesMethod, MissingFilesMethod,
                                 InferMappingMethod, SourcesChanged, ReloadFailed>;

}  // namespace emberline
