#include <fmt/format.h>

#include "core/base/text.h"
#include "core/model/sample_worth.h"
#include "daemon/briefs/briefs.h"

namespace emberline {
namespace {

std::string hottest_sentence(BriefWriter& out, const Overview& overview) {
  const CostText& text = out.text();
  if (overview.functions.empty()) return "No function has a cost here.";
  const auto share = [&](std::int64_t cost) {
    return fmt::format("{}{} ({})", text.amount(cost),
                       overview.metric != "samples" ? ""
                       : text.amount(cost) == "1"   ? " sample"
                                                    : " samples",
                       text.percent(cost));
  };
  const HotSpot& function = overview.functions.front();
  std::string of_function = fmt::format("The hottest function is {}, with {} of its own.",
                                        out.function_at(function), share(function.self));
  if (overview.lines.empty()) return of_function;
  const HotSpot& line = overview.lines.front();
  // A line of the user's may be nothing beside a library that none of the user's code calls.
  const bool is_outweighed = line.with_libraries * 2 < function.self;
  return fmt::format(
      "The hottest {} {}, with {}.{}", line.whole_function ? "code is somewhere in" : "line is in",
      out.function_at(line), share(line.with_libraries), is_outweighed ? " " + of_function : "");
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
  const std::int64_t idle = overview.idle.value_or(0);
  const std::int64_t collecting = overview.garbage_collection.value_or(0);
  if (idle != 0)
    parts.push_back(fmt::format("Idle: {}, which the lists leave out.", text.both(idle)));
  if (collecting != 0)
    parts.push_back(fmt::format("Garbage collection: {}.", text.both(collecting)));
  std::vector<std::string> unseen;
  if (overview.idle == 0) unseen.emplace_back("idle time");
  if (overview.garbage_collection == 0) unseen.emplace_back("garbage collection");
  if (!unseen.empty()) {
    parts.push_back(
        fmt::format("No {} was recognized, but not every profile shows it.", join(unseen, " or ")));
  }
  const double worth = sample_worth(profile, analysis.metric_index());
  if (const double samples = static_cast<double>(overview.total) / worth;
      samples > 0 && samples < kFewSamples)
    parts.push_back(
        samples < 1.5
            ? "With only one sample, these shares say little."
            : fmt::format("With only about {:.0f} samples, these shares are rough.", samples));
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
    brief.add(fmt::format("Within {}: {}{}.", out.function_at(*box),
                          out.text().self_and_total(*box), verdict.empty() ? "" : ", " + verdict));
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
  const bool has_lines = std::ranges::any_of(overview.functions, &Spot::line);
  if (overview.lines.empty() && !overview.functions.empty()) {
    brief.add(has_lines
                  ? "No source of this profile was found in the workspace, so no code is shown."
                  : "This profile has no line numbers.");
  }
  Brief::Table functions =
      table(has_lines ? "Hot functions, each at its hottest line" : "Hot functions", "self",
            overview.functions, &HotSpot::self);
  functions.left_out = overview.function_count - overview.functions.size();
  functions.how_to_get_more = context.how_to_get_more;
  brief.add(std::move(functions));
  const bool is_shortened = overview.path.size() < overview.path_length;
  brief.add(table(fmt::format("Hot path, outermost first{}",
                              is_shortened ? fmt::format(" ({} of its {} calls)",
                                                         overview.path.size(), overview.path_length)
                                           : ""),
                  "self", overview.path, &HotSpot::self));
  if (!overview.description.empty()) brief.note(overview.metric + ": " + overview.description);
  const std::string& caveat = context.analysis.profile().metadata.line_caveat;
  if (has_lines && !caveat.empty()) brief.note(caveat);
  return brief;
}

}  // namespace emberline
