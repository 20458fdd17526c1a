#pragma once
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/reports/code/listing.h"
#include "core/reports/graph.h"
#include "core/view/analysis.h"

// Each writer streams a view to a sink, and never holds its whole output. docs/export.md says what
// each format keeps.
namespace emberline {

/// Takes the next bytes of an export, or throws.
using Sink = std::function<void(std::string_view bytes)>;

/// Gzipped protobuf, with every metric and label of the samples that the view keeps.
void write_pprof(const Analysis& analysis, const Sink& sink);
/// pprof's `topproto`: one sample for each row of the table, with the metrics `cum` and `flat`.
void write_topproto(const Analysis& analysis, const TrimOptions& options, const Sink& sink);

/// A comparison has two columns, before and after.
void write_folded(const Analysis& analysis, const Sink& sink);
/// A comparison is two profiles, since speedscope refuses negative weights.
void write_speedscope(const Analysis& analysis, const std::string& title, const Sink& sink);
/// A comparison has two events.
void write_callgrind(const Analysis& analysis, const Sink& sink);

struct DotOptions : GraphOptions {
  bool compact_labels = false;
  std::string title;
};
void write_dot(const Analysis& analysis, const DotOptions& options, const Sink& sink);

/// A flame graph with tooltips and no script, `width` pixels wide.
void write_svg(const Analysis& analysis, const std::string& title, std::uint32_t width,
               const Sink& sink);

/// A page of annotated source, hottest function first, with no script. An empty `pattern` lists
/// every function.
void write_weblist(const Analysis& analysis, const std::string& title, const std::string& pattern,
                   const ReadSource& read, const Sink& sink);

}  // namespace emberline
