#pragma once
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/reports/code/listing.h"
#include "core/reports/graph.h"
#include "core/view/analysis.h"

// Exports of a view. Each writer streams to a sink and never holds its whole output, so the sink
// may have received part of the export when a writer throws. docs/export.md says what each format
// keeps.
namespace emberline {

/// Receives the next bytes of an export. It may throw to end the export.
using Sink = std::function<void(std::string_view bytes)>;

/// Writes pprof's gzipped protobuf, with every metric and label of the samples that the view keeps.
void write_pprof(const Analysis& analysis, const Sink& sink);
/// Writes the same with fields of Emberline's own, so that it loses nothing when it is read again:
/// the samples' times, the frames' flags, and how the run went. It is not for comparisons.
void write_recording(const Analysis& analysis, const Recording& recording, const Sink& sink);
/// Writes pprof's `topproto`: one sample for each row of the table, with the metrics `cum` and
/// `flat`.
void write_topproto(const Analysis& analysis, const TrimOptions& options, const Sink& sink);

/// Writes one line for each stack, such as `main;parse 12`. A comparison has two numbers on each
/// line, before and after.
void write_folded(const Analysis& analysis, const Sink& sink);
/// Writes speedscope's JSON. A comparison becomes two profiles, since speedscope refuses negative
/// weights.
void write_speedscope(const Analysis& analysis, const std::string& title, const Sink& sink);
/// Writes the format that KCachegrind reads, always by function and file, whatever the view's
/// granularity. A comparison has two events, after and before.
void write_callgrind(const Analysis& analysis, const Sink& sink);

struct DotOptions : GraphOptions {
  /// Shortens the legend to one line, without the title or the notes on trimming.
  bool compact_labels = false;
  std::string title;
};
/// Writes the trimmed call graph in Graphviz's DOT language.
void write_dot(const Analysis& analysis, const DotOptions& options, const Sink& sink);

/// Writes a flame graph, `width` pixels wide, with tooltips and no script. Throws if the width is
/// out of range.
void write_svg(const Analysis& analysis, const std::string& title, std::uint32_t width,
               const Sink& sink);

/// Writes an HTML page of annotated source, with no script. Functions with source come first,
/// hottest first. An empty `pattern` lists every function. Throws as `listing` does.
void write_weblist(const Analysis& analysis, const std::string& title, const std::string& pattern,
                   CurrentCode& code, const MayList& may_list, const Sink& sink);

}  // namespace emberline
