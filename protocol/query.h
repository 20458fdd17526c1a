#pragma once
#include <cstdint>

#include "core/reports/row.h"
#include "core/reports/selection.h"
#include "core/reports/summary.h"
#include "core/view/view.h"
#include "protocol/describe.h"

// What all queries of a profile share.
namespace emberline {

using ProfileId = std::uint32_t;

EMBERLINE_ENUM(Granularity, functions, filefunctions, files, lines, addresses)
EMBERLINE_ENUM(GroupBy, none, package, module)
EMBERLINE_ENUM(Recursion, none, direct, all)
EMBERLINE_STRUCT(TimeRange, (), (start, end))
EMBERLINE_DESCRIBE(View, optional_and_closed, (),
                   (metric, granularity, focus, ignore, hide, show, show_from, prune_from,
                    tag_focus, tag_ignore, tag_show, tag_hide, tag_root, tag_leaf, no_inlines,
                    show_columns, relative_percentages, mean, drop_negative, divide_by, unit,
                    time_range, base_range, threads, native_frames, keep_unchanged, only_my_code,
                    collapse, groups, group_by, keep_entry, collapse_recursion, fold_percent,
                    invert, also_focus))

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

EMBERLINE_STRUCT(Summary, (), (metric, unit, scale, total, kept, comparison, warnings))
EMBERLINE_STRUCT(Place, (), (key, name, file, line, column, address))
EMBERLINE_STRUCT(SelfTotal, (), (self, total))
EMBERLINE_STRUCT(Costs, (SelfTotal), (before, after))
EMBERLINE_ENUM(Inlining, never, sometimes, always)
EMBERLINE_STRUCT(Row, (Place, Costs), (inlined))

}  // namespace emberline
