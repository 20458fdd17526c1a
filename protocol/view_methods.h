#pragma once
#include "core/reports/boxes.h"
#include "core/reports/flame.h"
#include "core/reports/top.h"
#include "protocol/query.h"

// The methods for the functions table, the flame graph and the call tree. Their structs are
// documented in core/reports.
namespace emberline {

EMBERLINE_OPTIONS(Search, (), (text, regex, match_case, key))

EMBERLINE_ENUM(SortBy, self, total, name, file, self_before, self_after, total_before, total_after)
EMBERLINE_OPTIONS(TopOptions, (), (offset, limit, sort, reverse, search))
struct TopParams : Query, TopOptions {};
EMBERLINE_STRUCT(TopParams, (Query, TopOptions), ())
EMBERLINE_STRUCT(Top, (Summary), (row_count, rows))
EMBERLINE_REQUEST(TopMethod, "view/top", TopParams, Reply<Top>);

EMBERLINE_STRUCT(Span, (), (start, width))
EMBERLINE_OPTIONS(FlameOptions, (), (width, range, margin, first_row, row_count, pivot, search))
struct FlameParams : Query, FlameOptions {};
EMBERLINE_STRUCT(FlameParams, (Query, FlameOptions), ())
EMBERLINE_STRUCT(Boxes, (),
                 (depth, start, width, self, frame, flags, before, self_before, cost, verdict, low,
                  high))
EMBERLINE_STRUCT(FlameFrame, (Place), (start_line, package, short_names))
EMBERLINE_STRUCT(Flame, (Summary), (root_width, depth, boxes, frames))
EMBERLINE_REQUEST(FlameMethod, "view/flame", FlameParams, Reply<Flame>);

struct BoxParams : Query, Selection {};
EMBERLINE_STRUCT(BoxParams, (Query, Selection), ())
EMBERLINE_STRUCT(BoxRow, (Row, Span), (depth, has_children))
EMBERLINE_STRUCT(BoxDetails, (BoxRow), (path, everywhere, samples))
EMBERLINE_REQUEST(BoxMethod, "view/box", BoxParams, Reply<BoxDetails>);

EMBERLINE_OPTIONS(ChildrenOptions, (), (offset, limit))
struct ChildrenParams : BoxParams, ChildrenOptions {};
EMBERLINE_STRUCT(ChildrenParams, (BoxParams, ChildrenOptions), ())
EMBERLINE_STRUCT(Children, (), (row_count, rows))
EMBERLINE_REQUEST(ChildrenMethod, "view/children", ChildrenParams, Reply<Children>);

EMBERLINE_STRUCT(HotPath, (), (rows))
EMBERLINE_REQUEST(HotPathMethod, "view/hotPath", BoxParams, Reply<HotPath>);

EMBERLINE_OPTIONS(MatchOptions, (), (search, pivot, limit, range))
struct MatchParams : Query, MatchOptions {};
EMBERLINE_STRUCT(MatchParams, (Query, MatchOptions), ())
EMBERLINE_STRUCT(Matches, (), (matched, root_width, row_count, boxes, more, matched_in_range))
EMBERLINE_REQUEST(SearchMethod, "view/search", MatchParams, Reply<Matches>);

struct RowParams : Query {
  FrameKey key = 0;
};
EMBERLINE_STRUCT(RowParams, (Query), (key))
struct FoundRow {
  ExactRow row;
};
EMBERLINE_STRUCT(FoundRow, (), (row))
EMBERLINE_REQUEST(RowMethod, "view/row", RowParams, Reply<FoundRow>);

using ViewMethods = MethodList<TopMethod, FlameMethod, BoxMethod, ChildrenMethod, HotPathMethod,
                               SearchMethod, RowMethod>;

}  // namespace emberline
