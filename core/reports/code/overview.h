#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/reports/code/findings.h"
#include "core/reports/code/spot.h"

namespace emberline {

struct HotSpot : Spot, Costs {
  /// For a line, its self cost plus that of the libraries which it calls. Otherwise it is 0.
  std::int64_t with_libraries = 0;
};

/// The first things to know about a profile, or about one box of its flame graph.
struct Overview : Summary {
  /// See `MetricMeaning`.
  std::string title;
  std::string description;
  /// The selected box. It is absent for the root of all stacks.
  std::optional<HotSpot> selected;
  /// The cost in which threads waited for work. The lists below leave it out. It is absent for a
  /// selected box, and for a metric that cannot have any.
  std::optional<std::int64_t> idle;
  /// The cost of the samples in a well-known garbage collector, if the metric is one of time.
  std::optional<std::int64_t> garbage_collection;
  /// The user's own lines, as `rank_lines` orders them.
  std::vector<HotSpot> lines;
  /// By self cost, each at its hottest line. Functions that share a name are kept apart.
  std::vector<HotSpot> functions;
  /// How many functions have any self cost.
  std::uint32_t function_count = 0;
  /// The hot path, outermost first. Each step is at the line that calls the next. In a long path,
  /// those steps are left out where the least cost branches off.
  std::vector<HotSpot> path;
  std::uint32_t path_length = 0;
  /// For the root of a comparison, this is set instead of the lists.
  std::optional<Findings> changes;
};

/// `limit` is the most lines, and the most functions.
Overview overview(const Analysis& analysis, const Selection& selection, CurrentCode& code,
                  std::size_t limit);

}  // namespace emberline
