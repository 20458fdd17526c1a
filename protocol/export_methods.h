#pragma once
#include <cstdint>
#include <string>

#include "protocol/query.h"
#include "protocol/report_methods.h"

namespace emberline {

enum class ExportFormat { pprof, topproto, folded, speedscope, callgrind, dot, svg, weblist };
EMBERLINE_ENUM(ExportFormat, pprof, topproto, folded, speedscope, callgrind, dot, svg, weblist)

/// The graph's options serve `dot`, and those that trim nodes serve `topproto` too.
struct ExportOptions : GraphOptions {
  /// As in pprof, `node_count` is by default 80 for `dot` and unlimited for `topproto`.
  static constexpr std::uint32_t kByFormat = UINT32_MAX;
  ExportOptions() { node_count = kByFormat; }

  /// These options with `kByFormat` replaced. Only a report that `is_graph` is trimmed by default.
  GraphOptions trimming(bool is_graph) const {
    GraphOptions options = static_cast<const GraphOptions&>(*this);
    if (node_count == kByFormat) options.node_count = is_graph ? GraphOptions{}.node_count : 0;
    return options;
  }

  /// For `dot`: a legend of one line.
  bool compact_labels = false;
  /// For `weblist`: the functions to list; empty is all.
  std::string pattern;
  /// For `svg`, in pixels.
  std::uint32_t width = 1200;
};
EMBERLINE_OPTIONS(ExportOptions, (GraphOptions), (compact_labels, pattern, width))

struct ExportParams : Query, ExportOptions {
  ExportFormat format = ExportFormat::pprof;
  /// A path or a file URI.
  std::string output;
};
EMBERLINE_STRUCT(ExportParams, (Query, ExportOptions), (format, output))
EMBERLINE_REQUEST(ExportMethod, "view/export", ExportParams, Nothing);

using ExportMethods = MethodList<ExportMethod>;

}  // namespace emberline
