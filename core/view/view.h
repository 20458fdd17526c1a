#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe/enum.hpp>

#include "core/view/row_filter.h"
#include "core/view/view_fields.h"

namespace emberline {

BOOST_DEFINE_ENUM_CLASS(Granularity, functions, filefunctions, files, lines, addresses)
BOOST_DEFINE_ENUM_CLASS(GroupBy, none, package, module)
BOOST_DEFINE_ENUM_CLASS(Recursion, none, direct, all)

/// Nanoseconds from the start of the first sample: from `start` up to, but not including, `end`.
struct TimeRange {
  std::int64_t start = 0;
  std::int64_t end = 0;

  bool operator==(const TimeRange&) const = default;
};

// NOLINTBEGIN(bugprone-macro-parentheses)

/// Everything that decides a profile's numbers. Each query carries a whole view, so the graph, the
/// tables and the lines cannot disagree. Its fields are listed in view_fields.h.
struct View {
#define EMBERLINE_DECLARE(Type, name, initial, ...) Type name = initial;
  EMBERLINE_VIEW_FIELDS(EMBERLINE_DECLARE)
#undef EMBERLINE_DECLARE
};

/// Calls `visit(name, member, info)` for each field, such as
/// `visit("show_from", &View::show_from, FieldInfo{…})`.
template <class Visit>
void for_each_view_field(Visit visit) {
#define EMBERLINE_VISIT(Type, name, initial, when, what, where, title, ...) \
  visit(std::string_view(#name), &View::name,                               \
        FieldInfo{.step = when, .kind = what, .section = where, .label = title, __VA_ARGS__});
  EMBERLINE_VIEW_FIELDS(EMBERLINE_VISIT)
#undef EMBERLINE_VISIT
}

// NOLINTEND(bugprone-macro-parentheses)

/// Returns the view without its time ranges, moment, thread filter and inversion. The timeline and
/// the flame chart use it, since they show time and threads themselves.
inline View untimed(View view) {
  view.time_range = view.base_range = std::nullopt;
  view.held_at.reset();
  view.threads.clear();
  view.invert = false;
  return view;
}

}  // namespace emberline
