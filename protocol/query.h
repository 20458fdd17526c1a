#pragma once
#include <cstdint>

#include <boost/preprocessor/seq/to_tuple.hpp>

#include "core/reports/row.h"
#include "core/reports/selection.h"
#include "core/reports/summary.h"
#include "core/view/view.h"
#include "protocol/describe.h"

// What all queries of a profile share.
namespace emberline {

using ProfileId = std::uint32_t;

EMBERLINE_DESCRIBED_ENUM(Granularity)
EMBERLINE_DESCRIBED_ENUM(GroupBy)
EMBERLINE_DESCRIBED_ENUM(Recursion)
EMBERLINE_DESCRIBED_ENUM(FieldKind)
EMBERLINE_STRUCT(TimeRange, (), (start, end))
EMBERLINE_DESCRIBED_ENUM(RowAction)
EMBERLINE_DESCRIBE(ExactRow, optional_and_closed, (),
                   (name, defined_in, file, line, column, address, binary, start_line))
EMBERLINE_STRUCT(RowFilter, (), (action, row))

// This expands to `(metric, granularity, …)`.
#define EMBERLINE_NAME_AS_ITEM(Type, name, ...) (name)
EMBERLINE_DESCRIBE(View, optional_and_closed, (),
                   BOOST_PP_SEQ_TO_TUPLE(EMBERLINE_VIEW_FIELDS(EMBERLINE_NAME_AS_ITEM)))
#undef EMBERLINE_NAME_AS_ITEM

struct ProfileParams {
  ProfileId profile = 0;
};
EMBERLINE_STRUCT(ProfileParams, (), (profile))

struct Query : ProfileParams {
  View view;
};
EMBERLINE_STRUCT(Query, (ProfileParams), (view))

struct Revised {
  /// Counts the profile's reloads, from 1.
  std::uint32_t revision = 0;
};
EMBERLINE_STRUCT(Revised, (), (revision))

/// A report, and the revision of the profile that it was made from.
template <class Report>
struct Reply : Report, Revised {};

EMBERLINE_STRUCT(BoxAt, (), (depth, offset))
EMBERLINE_OPTIONS(Selection, (), (pivot, at, path))

EMBERLINE_ENUM(Verdict, changed, noise, too_few)
EMBERLINE_STRUCT(Judgement, (), (verdict, low, high))
EMBERLINE_STRUCT(Judgements, (), (self, total))
EMBERLINE_STRUCT(Change, (Judgement), (before, after, change))
EMBERLINE_STRUCT(WholeChange, (Change), (runs_before, runs_after, has_counts, sentence, method))
EMBERLINE_STRUCT(Summary, (), (whole, metric, unit, scale, total, kept, comparison, warnings))
EMBERLINE_STRUCT(Place, (), (key, name, file, line, column, address))
EMBERLINE_STRUCT(SelfTotal, (), (self, total))
EMBERLINE_STRUCT(Costs, (SelfTotal), (before, after, judged))
EMBERLINE_ENUM(Inlining, never, sometimes, always)
EMBERLINE_STRUCT(TimeSplit, (), (running, waiting))
EMBERLINE_STRUCT(Row, (Place, Costs), (inlined, time))

}  // namespace emberline
