#pragma once
#include <optional>
#include <string>

#include "protocol/query.h"

namespace emberline {

enum class ExportFormat { pprof, topproto, folded, speedscope, callgrind, dot, svg, weblist };
EMBERLINE_ENUM(ExportFormat, pprof, topproto, folded, speedscope, callgrind, dot, svg, weblist)

struct ExportParams : Query {
  ExportFormat format = ExportFormat::pprof;
  /// A path or a file URI.
  std::string output;
};
EMBERLINE_STRUCT(ExportParams, (Query), (format, output))
EMBERLINE_REQUEST(ExportMethod, "view/export", ExportParams, Nothing);

using ExportMethods = MethodList<ExportMethod>;

}  // namespace emberline
