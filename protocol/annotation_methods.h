#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reports/code/cells.h"
#include "protocol/source_methods.h"

// What an editor shows beside the source. These requests, like LSP's own, carry no view: they use
// the one that `annotations/set` gave.
namespace emberline {

struct AnnotationContext {
  /// Without one, nothing is annotated.
  std::optional<ProfileId> profile;
  View view;
  Selection context;
};
EMBERLINE_STRUCT(AnnotationContext, (), (profile, view, context))
EMBERLINE_REQUEST(SetAnnotationsMethod, "annotations/set", AnnotationContext, Nothing);

/// From the daemon: ask again, since the context, the profile or a setting has changed.
struct AnnotationChange {
  std::optional<ProfileId> profile;
};
EMBERLINE_STRUCT(AnnotationChange, (), (profile))
EMBERLINE_NOTIFICATION(AnnotationsChanged, "annotations/changed", AnnotationChange);

struct FileParams {
  std::string uri;
};
EMBERLINE_STRUCT(FileParams, (), (uri))
EMBERLINE_STRUCT(Cell, (), (line, text, heat, stale))
struct FileAnnotations {
  /// Whether the profile has lines in this file, even if none is left in this context.
  bool profiled = false;
  std::vector<Cell> cells;
  /// Why the lines may be wrong, as sentences for the user.
  std::vector<std::string> warnings;
  /// What else the user should know of them.
  std::vector<std::string> notes;
  std::optional<std::int64_t> version;
};
EMBERLINE_STRUCT(FileAnnotations, (), (profiled, cells, warnings, notes, version))
EMBERLINE_REQUEST(FileAnnotationsMethod, "annotations/file", FileParams, FileAnnotations);

struct HotLinesParams {
  std::uint32_t limit = 100;
};
EMBERLINE_OPTIONS(HotLinesParams, (), (limit))
struct HotLine : LineCost {
  std::string uri;
  std::string function;
  std::string code;
  /// Self and total, in words.
  std::string label;
};
EMBERLINE_STRUCT(HotLine, (LineCost), (uri, function, code, label))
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
  /// Empty if neither the line nor the function around it has samples.
  std::vector<FrameKey> path;
};
EMBERLINE_STRUCT(CallPath, (), (path))
EMBERLINE_REQUEST(CallPathMethod, "annotations/callPath", LineParams, CallPath);

/// The argument of a code lens's command, `emberline.showCallers`.
struct CallersTarget {
  ProfileId profile = 0;
  /// In decimal, since some editors round large numbers as they pass them back.
  std::string key;
};
EMBERLINE_STRUCT(CallersTarget, (), (profile, key))

using AnnotationMethods = MethodList<SetAnnotationsMethod, AnnotationsChanged,
                                     FileAnnotationsMethod, HotLinesMethod, CallPathMethod>;

}  // namespace emberline
