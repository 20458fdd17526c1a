#pragma once
#include <string>

#include "core/reports/code/leaks.h"
#include "core/reports/code/listing.h"
#include "core/reports/graph.h"
#include "core/reports/idle_time.h"
#include "core/reports/samples.h"
#include "core/reports/tags.h"
#include "protocol/query.h"

// The methods that correspond to pprof's reports. Their structs are documented in core/reports.
namespace emberline {

EMBERLINE_OPTIONS(TrimOptions, (), (node_count, node_fraction, edge_fraction, trim, cum))
EMBERLINE_STRUCT(Trimmed, (),
                 (all_nodes, dropped_nodes, dropped_edges, node_cutoff, edge_cutoff, shown))

EMBERLINE_OPTIONS(GraphOptions, (TrimOptions), (call_tree))
struct GraphParams : Query, GraphOptions {};
EMBERLINE_STRUCT(GraphParams, (Query, GraphOptions), ())
EMBERLINE_STRUCT(GraphEdge, (), (from, to, weight, inlined, residual))
EMBERLINE_STRUCT(Graph, (Summary, Trimmed), (nodes, edges))
EMBERLINE_REQUEST(GraphMethod, "view/graph", GraphParams, Reply<Graph>);

EMBERLINE_STRUCT(Neighbour, (Place), (weight, inlined))
EMBERLINE_STRUCT(Calls, (Row), (callers, callees))
EMBERLINE_STRUCT(CallTable, (Summary, Trimmed), (rows))
struct TreeParams : Query, TrimOptions {};
EMBERLINE_STRUCT(TreeParams, (Query, TrimOptions), ())
EMBERLINE_REQUEST(TreeMethod, "view/tree", TreeParams, Reply<CallTable>);

struct PatternParams : Query {
  std::string pattern;
};
EMBERLINE_STRUCT(PatternParams, (Query), (pattern))
EMBERLINE_REQUEST(PeekMethod, "view/peek", PatternParams, Reply<CallTable>);

EMBERLINE_OPTIONS(TagsOptions, (), (limit))
struct TagsParams : Query, TagsOptions {};
EMBERLINE_STRUCT(TagsParams, (Query, TagsOptions), ())
EMBERLINE_STRUCT(TagValue, (), (value, total, filter))
EMBERLINE_STRUCT(Tag, (), (key, total, value_count, values))
EMBERLINE_STRUCT(Tags, (Summary), (tags))
EMBERLINE_REQUEST(TagsMethod, "view/tags", TagsParams, Reply<Tags>);

EMBERLINE_STRUCT(ListedLine, (Costs), (line, text, stale, uncertain, added))
EMBERLINE_STRUCT(ListedFunction, (Costs), (name, file, local_file, lines, removed, notes))
EMBERLINE_STRUCT(Listing, (Summary), (functions))
EMBERLINE_REQUEST(ListMethod, "view/list", PatternParams, Reply<Listing>);

EMBERLINE_OPTIONS(PageOptions, (), (offset, limit))
struct PageParams : Query, PageOptions {};
EMBERLINE_STRUCT(PageParams, (Query, PageOptions), ())
EMBERLINE_STRUCT(SampleLabel, (), (key, text, number, unit))

EMBERLINE_STRUCT(TraceFrame, (Place), (inlined))
EMBERLINE_STRUCT(Trace, (), (value, labels, frames))
EMBERLINE_STRUCT(Traces, (Summary), (next, traces))
EMBERLINE_REQUEST(TracesMethod, "view/traces", PageParams, Reply<Traces>);

EMBERLINE_STRUCT(RawLine, (), (name, system_name, file, line, column, start_line))
EMBERLINE_STRUCT(RawLocation, (), (id, address, mapping, lines))
EMBERLINE_STRUCT(RawSample, (), (values, locations, labels))
EMBERLINE_STRUCT(Raw, (), (next, samples, locations))
EMBERLINE_REQUEST(RawMethod, "view/raw", PageParams, Reply<Raw>);

EMBERLINE_STRUCT(IdlePlace, (), (name, cost, thread_count))
EMBERLINE_STRUCT(IdleTime, (Summary), (cost, share, thread_count, places))
EMBERLINE_REQUEST(IdleMethod, "view/idle", Query, Reply<IdleTime>);

EMBERLINE_OPTIONS(LeakOptions, (), (limit))
struct LeakParams : Query, LeakOptions {};
EMBERLINE_STRUCT(LeakParams, (Query, LeakOptions), ())
EMBERLINE_ENUM(Trend, growing, grew_once, churns, steady)
EMBERLINE_STRUCT(Spot, (), (function, file, uri, line, code, uncertain, whole_function, removed))
EMBERLINE_STRUCT(LeakLine, (Spot), (trend, held, most, growth, allocated))
EMBERLINE_STRUCT(Leaks, (Summary), (moments, held, lines, more))
EMBERLINE_REQUEST(LeaksMethod, "view/leaks", LeakParams, Reply<Leaks>);

using ReportMethods = MethodList<GraphMethod, TreeMethod, PeekMethod, TagsMethod, ListMethod,
                                 TracesMethod, RawMethod, IdleMethod, LeaksMethod>;

}  // namespace emberline
