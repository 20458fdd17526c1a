#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/sample_worth.h"
#include "daemon/briefs/briefs.h"

namespace emberline {
namespace {

std::string at_place(BriefWriter& out, const Spot& spot) {
  const std::string place = out.place(spot);
  return spot.function + (place.empty() ? "" : " at " + place);
}

std::string hottest_sentence(BriefWriter& out, const Overview& overview) {
  const CostText& text = out.text();
  const bool has_lines = !overview.lines.empty();
  if (overview.functions.empty()) return "No sample has a cost here.";
  // A line of the user's may be nothing beside a library that none of the user's code calls.
  if (has_lines &&
      std::abs(overview.lines[0].with_libraries) * 2 > std::abs(overview.functions[0].self)) {
    const HotSpot& line = overview.lines.front();
    return fmt::format("The hottest {} {}, with {}.",
                       line.whole_function ? "code is somewhere in" : "line is in",
                       at_place(out, line), text.both(line.with_libraries));
  }
  const HotSpot& function = overview.functions.front();
  return fmt::format("The hottest function is {}, with {} of its own.", at_place(out, function),
                     text.both(function.self));
}

std::string whole_sentences(const BriefWriter& out, const Overview& overview) {
  constexpr double kFewSamples = 200;
  const Analysis& analysis = out.context().analysis;
  const Profile& profile = analysis.profile();
  const CostText& text = out.text();
  const bool is_plain = to_lower(overview.title) == to_lower(overview.metric);
  std::vector<std::string> parts{
      fmt::format("{}{}: {}{}.", overview.title, is_plain ? "" : " (" + overview.metric + ")",
                  text.amount(overview.total), overview.comparison ? " is 100%" : " in all")};
  if (overview.idle) {
    parts.push_back(*overview.idle == 0 ? "Idle: no samples."
                                        : fmt::format("Idle: {}, which the lists leave out.",
                                                      text.both(*overview.idle)));
  }
  if (const std::optional<std::int64_t> cost = overview.garbage_collection)
    parts.push_back(
        fmt::format("Garbage collection: {}.", *cost == 0 ? "no samples" : text.both(*cost)));
  const double worth = sample_worth(profile, analysis.metric_index());
  if (const double samples = static_cast<double>(overview.total) / worth; samples < kFewSamples)
    parts.push_back(
        fmt::format("With only about {:.0f} samples, these shares are rough.", samples));
  std::vector<std::string> others;
  for (const Metric& metric : profile.metrics) {
    if (metric.name != overview.metric) others.push_back(metric.name);
  }
  if (!others.empty()) parts.push_back("Other metrics: " + join(others, ", ") + ".");
  return join(parts, " ");
}

}  // namespace

Brief overview_brief(const BriefContext& context, const Overview& overview) {
  if (overview.changes) return findings_brief(context, *overview.changes, SIZE_MAX);
  BriefWriter out(context);
  Brief& brief = out.brief();
  if (overview.whole) brief.add(overview.whole->sentence);
  if (const std::optional<HotSpot>& box = overview.selected) {
    const std::string verdict = BriefWriter::verdict(*box);
    brief.add(fmt::format("Within {}: {}{}.", at_place(out, *box), out.text().self_and_total(*box),
                          verdict.empty() ? "" : ", " + verdict));
  }
  if (!overview.comparison) brief.add(hottest_sentence(out, overview));
  brief.add(whole_sentences(out, overview));
  out.add_cautions();

  using enum Brief::Column::Kind;
  const auto table = [&](const std::string& title, const std::string& own,
                         const std::vector<HotSpot>& spots, std::int64_t HotSpot::* own_cost) {
    Brief::Table made{title,
                      {{own},
                       {"total"},
                       {"verdict", words},
                       {"place", code},
                       {"function", code},
                       {"code", code}}};
    for (const HotSpot& spot : spots) {
      const bool is_line = own_cost == &HotSpot::with_libraries;
      made.rows.push_back(
          {{out.percent(spot.*own_cost), out.percent(spot.total), BriefWriter::verdict(spot),
            out.place(spot), spot.function, is_line ? out.code(spot) : ""}});
    }
    return made;
  };
  brief.add(table("Hot lines of your code (own includes the libraries that a line calls)", "own",
                  overview.lines, &HotSpot::with_libraries));
  if (overview.lines.empty() && !overview.functions.empty()) {
    const bool has_lines = std::ranges::any_of(overview.functions, &Spot::line);
    brief.add(has_lines
                  ? "No source of this profile was found in the workspace, so no code is shown."
                  : "This profile has no line numbers.");
  }
  Brief::Table functions =
      table("Hot functions, each at its hottest line", "self", overview.functions, &HotSpot::self);
  functions.left_out = overview.function_count - overview.functions.size();
  functions.how_to_get_more = context.how_to_get_more;
  brief.add(std::move(functions));
  const bool is_shortened = overview.path.size() < overview.path_length;
  brief.add(table(fmt::format("Hot path, outermost first{}",
                              is_shortened ? fmt::format(" ({} of its {} calls)",
                                                         overview.path.size(), overview.path_length)
                                           : ""),
                  "self", overview.path, &HotSpot::self));
  if (!overview.description.empty()) brief.note(overview.title + ": " + overview.description);
  return brief;
}

}  // namespace emberline
