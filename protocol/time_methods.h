#pragma once
#include "core/reports/chart.h"
#include "core/reports/timeline.h"
#include "protocol/view_methods.h"

// The methods for the timeline and the flame chart, which need a profile whose samples have times.
// Their structs are documented in core/reports.
namespace emberline {

EMBERLINE_OPTIONS(TimelineOptions, (), (width, first_row, row_count, range))
struct TimelineParams : Query, TimelineOptions {};
EMBERLINE_STRUCT(TimelineParams, (Query, TimelineOptions), ())
EMBERLINE_STRUCT(Thread, (), (id, name, process, tid))
EMBERLINE_STRUCT(ThreadActivity, (Thread), (total, activity, running))
EMBERLINE_STRUCT(HeldTimeline, (), (amounts, moments, peak, peak_time))
EMBERLINE_STRUCT(Timeline, (Summary),
                 (duration, activity, thread_count, peak, threads, running, held))
EMBERLINE_REQUEST(TimelineMethod, "view/timeline", TimelineParams, Reply<Timeline>);

EMBERLINE_OPTIONS(ChartThread, (), (thread))
struct ChartParams : Query, ChartThread, FlameOptions {};
EMBERLINE_STRUCT(ChartParams, (Query, ChartThread, FlameOptions), ())
EMBERLINE_REQUEST(ChartMethod, "view/chart", ChartParams, Reply<Flame>);

struct ChartBoxParams : Query, ChartThread {
  BoxAt at;
};
EMBERLINE_STRUCT(ChartBoxParams, (Query, ChartThread), (at))
EMBERLINE_STRUCT(ChartBox, (Span), (thread, path, cost))
EMBERLINE_REQUEST(ChartBoxMethod, "view/chartBox", ChartBoxParams, Reply<ChartBox>);

struct ChartSearchParams : Query, ChartThread {
  Search search;
  std::optional<Span> range;
};
EMBERLINE_STRUCT(ChartSearchParams, (Query, ChartThread), (search, range))
EMBERLINE_STRUCT(ChartMatch, (Span), (depth))
EMBERLINE_STRUCT(ChartMatches, (), (matched, boxes, more))
EMBERLINE_REQUEST(ChartSearchMethod, "view/chartSearch", ChartSearchParams, Reply<ChartMatches>);

using TimeMethods = MethodList<TimelineMethod, ChartMethod, ChartBoxMethod, ChartSearchMethod>;

}  // namespace emberline
