#pragma once
#include <cstdint>
#include <string>

#include "protocol/query.h"
#include "protocol/report_methods.h"

namespace emberline {

enum class ExportFormat { pprof, topproto, folded, speedscope, callgrind, dot, svg, weblist };
EMBERLINE_ENUM(ExportFormat, pprof, topproto, folded, speedscope, callgrind, dot, svg, weblist)

/// The options of all formats. `dot` uses the inherited graph options, and `topproto` uses those
/// that trim nodes.
struct ExportOptions : GraphOptions {
  /// Marks `node_count` as not given. As in pprof, its default is 80 for `dot` and unlimited for
  /// `topproto`.
  static constexpr std::uint32_t kByFormat = UINT32_MAX;
  ExportOptions() { node_count = kByFormat; }

  /// Returns the graph options with `kByFormat` replaced: by 80 if `is_graph`, and otherwise by no
  /// limit.
  GraphOptions trimming(bool is_graph) const {
    GraphOptions options = static_cast<const GraphOptions&>(*this);
    if (node_count == kByFormat) options.node_count = is_graph ? GraphOptions{}.node_count : 0;
    return options;
  }

  /// For `dot`: shortens the legend to one line.
  bool compact_labels = false;
  /// For `weblist`: a regular expression for the functions to list. If empty, all are listed.
  std::string pattern;
  /// For `svg`: the picture's width in pixels.
  std::uint32_t width = 1200;
};
EMBERLINE_OPTIONS(ExportOptions, (GraphOptions), (compact_labels, pattern, width))

struct ExportParams : Query, ExportOptions {
  ExportFormat format = ExportFormat::pprof;
  /// The file to write, as a path or a file URI.
  std::string output;
};
EMBERLINE_STRUCT(ExportParams, (Query, ExportOptions), (format, output))
EMBERLINE_REQUEST(ExportMethod, "view/export", ExportParams, Nothing);

using ExportMethods = MethodList<ExportMethod>;

}  // namespace emberline
