#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reports/code/cells.h"
#include "protocol/source_methods.h"

// The methods for what an editor shows beside source code. Like LSP's own requests, they carry no
// view: they use the one that `annotations/set` last gave.
namespace emberline {

/// The profile, view and selected box whose costs the editor shows.
struct AnnotationContext {
  /// If this is absent, nothing is annotated.
  std::optional<ProfileId> profile;
  View view;
  Selection context;
};
EMBERLINE_STRUCT(AnnotationContext, (), (profile, view, context))
EMBERLINE_REQUEST(SetAnnotationsMethod, "annotations/set", AnnotationContext, Nothing);

/// Sent by the daemon when the context, the profile or a setting has changed. The client should
/// request its annotations again.
struct AnnotationChange {
  std::optional<ProfileId> profile;
};
EMBERLINE_STRUCT(AnnotationChange, (), (profile))
EMBERLINE_NOTIFICATION(AnnotationsChanged, "annotations/changed", AnnotationChange);

struct FileParams {
  std::string uri;
};
EMBERLINE_STRUCT(FileParams, (), (uri))
EMBERLINE_STRUCT(Cell, (), (line, text, heat, stale, added, verdict))
/// The cost column of one file.
struct FileAnnotations {
  /// Whether the profile has lines in this file, even if none of them has a cost in this context.
  bool profiled = false;
  std::vector<Cell> cells;
  /// Sentences for the user that say why the costs may be on the wrong lines.
  std::vector<std::string> warnings;
  /// Other sentences that the user needs in order to read the costs.
  std::vector<std::string> notes;
  /// The version of the open document that the cells refer to. It is absent for a file on disk.
  std::optional<std::int64_t> version;
  /// In a comparison, a sentence for each place where lines with a cost were removed. It belongs
  /// above its `line`.
  std::vector<Cell> removed;
  /// Where the costs come from, and that in a few words. `status` is empty if it is this very text.
  std::vector<VersionInfo> versions;
  std::string status;
};
EMBERLINE_STRUCT(FileAnnotations, (),
                 (profiled, cells, warnings, notes, version, removed, versions, status))
EMBERLINE_REQUEST(FileAnnotationsMethod, "annotations/file", FileParams, FileAnnotations);

struct HotLinesParams {
  std::uint32_t limit = 100;
};
EMBERLINE_OPTIONS(HotLinesParams, (), (limit))
/// One entry in the list of the workspace's most costly lines (see `rank_lines`).
struct HotLine : LineCost {
  std::string uri;
  std::string function;
  /// The line's source text.
  std::string code;
  /// The self and total cost, formatted for display.
  std::string label;
  /// What the list is ordered by: the self cost, plus that of the libraries which the line calls.
  std::int64_t with_libraries = 0;
  /// The profile does not say which of the function's lines have this cost, so `line` is its first.
  bool whole_function = false;
};
EMBERLINE_STRUCT(HotLine, (LineCost), (uri, function, code, label, with_libraries, whole_function))
struct HotLines {
  std::vector<HotLine> lines;
};
EMBERLINE_STRUCT(HotLines, (), (lines))
EMBERLINE_REQUEST(HotLinesMethod, "annotations/hotLines", HotLinesParams, HotLines);

struct LineParams : FileParams {
  std::int32_t line = 0;
};
EMBERLINE_STRUCT(LineParams, (FileParams), (line))
struct CallPath {
  /// A `Selection::path` to the line's widest box. It is empty if neither the line nor the function
  /// around it has samples.
  std::vector<FrameKey> path;
};
EMBERLINE_STRUCT(CallPath, (), (path))
EMBERLINE_REQUEST(CallPathMethod, "annotations/callPath", LineParams, CallPath);

/// The argument of a code lens's command, `emberline.showCallers`.
struct CallersTarget {
  ProfileId profile = 0;
  /// The function's `FrameKey` as decimal text, since some editors round large numbers when they
  /// pass them back.
  std::string key;
};
EMBERLINE_STRUCT(CallersTarget, (), (profile, key))

using AnnotationMethods = MethodList<SetAnnotationsMethod, AnnotationsChanged,
                                     FileAnnotationsMethod, HotLinesMethod, CallPathMethod>;

}  // namespace emberline
