#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/uri.h"
#include "core/reports/change_text.h"
#include "daemon/briefs/briefs.h"

namespace emberline {
namespace {

std::string interval_of(const CostText& text, const Change& change) {
  if (change.low == change.high) return "";
  const auto end = [&](std::int64_t amount) {
    return change.before == 0 ? text.value(amount) : relative_change(amount, change.before);
  };
  return end(change.low) + " to " + end(change.high);
}

void add_culprits(BriefWriter& out, const std::string& title, const std::vector<Culprit>& culprits,
                  std::size_t limit) {
  using enum Brief::Column::Kind;
  Brief::Table table{title,
                     {{"change"},
                      {"%"},
                      {"before"},
                      {"after"},
                      {"interval"},
                      {"verdict", words},
                      {"cost", words},
                      {"function", code},
                      {"place", code},
                      {"code", code}}};
  const CostText& text = out.text();
  for (const Culprit& culprit : std::span(culprits).first(std::min(limit, culprits.size()))) {
    const Spot& spot = culprit.spot;
    table.rows.push_back(
        {{text.value(culprit.change), relative_change(culprit.change, culprit.before),
          text.amount(culprit.before), text.amount(culprit.after), interval_of(text, culprit),
          culprit.verdict == Verdict::changed ? "" : std::string(verdict_text(culprit.verdict)),
          culprit.with_callees ? "with unlisted callees" : "", culprit.name, out.place(spot),
          out.code(spot)}});
  }
  table.left_out = culprits.size() - table.rows.size();
  table.how_to_get_more = out.context().how_to_get_more;
  out.brief().add(std::move(table));
}

void add_findings(BriefWriter& out, const Findings& findings, std::size_t limit) {
  add_culprits(out, "Grew", findings.grew, limit);
  add_culprits(out, "Shrank", findings.shrank, limit);
  add_culprits(out, "The largest differences that may be noise", findings.unsure, limit);
  if (!findings.grew.empty() || !findings.shrank.empty() || !findings.unsure.empty()) {
    out.brief().note(
        "A function's cost here is its own, with the libraries that it calls. Each % is of that "
        "cost before.");
  }
  out.brief().note(findings.whole->method);
}

std::string gate_sentence(const Checked& checked) {
  const auto over = std::ranges::find_if(checked.budgets, &CheckedBudget::exceeded);
  if (over != checked.budgets.end())
    return fmt::format("Regression: {} is over its budget of {}.", over->function, over->limit);
  if (!checked.grew.empty()) {
    const std::size_t more = checked.grew.size() - 1;
    return fmt::format("Regression in {}{}.", checked.grew.front().name,
                       more == 0 ? "" : fmt::format(" and {} more", more));
  }
  if (checked.regressed) return "Regression in the program as a whole.";
  return checked.whole->verdict == Verdict::too_few
             ? "No regression was found, but with so few samples only a large one could be."
             : "No regression was found.";
}

std::string absent_budget(const CheckedBudget& budget) {
  return fmt::format("the budget of {} checks nothing, since no function of that name has a sample",
                     budget.function);
}

/// GitHub ends a message at a line break, and a property also at `:` and `,`.
std::string github_escaped(std::string_view text, bool is_property) {
  std::string escaped;
  for (const char c : inert_line(text)) {
    const bool is_special = c == '%' || (is_property && (c == ':' || c == ','));
    escaped += is_special ? fmt::format("%{:02X}", c) : std::string(1, c);
  }
  return escaped;
}

}  // namespace

Brief findings_brief(const BriefContext& context, const Findings& findings, std::size_t limit) {
  BriefWriter out(context);
  out.brief().add(findings.whole->sentence + " " + findings.finding);
  out.add_cautions();
  add_findings(out, findings, limit);
  return out.brief();
}

Brief gate_brief(const BriefContext& context, const Checked& checked, std::size_t limit) {
  using enum Brief::Column::Kind;
  BriefWriter out(context);
  out.brief().add(checked.whole->sentence);
  out.brief().add(gate_sentence(checked));
  out.add_cautions();
  Brief::Table budgets{"Budgets, for each function's total cost",
                       {{"budget"},
                        {"before"},
                        {"after"},
                        {"%"},
                        {"share"},
                        {"result", words},
                        {"function", code},
                        {"place", code}}};
  for (const CheckedBudget& budget : checked.budgets) {
    if (!budget.found) {
      out.brief().add("Warning: " + absent_budget(budget));
      continue;
    }
    const Culprit& found = *budget.found;
    budgets.rows.push_back(
        {{budget.limit, out.text().amount(found.before), out.text().amount(found.after),
          relative_change(found.change, found.before),
          CostText({.total = checked.whole->after}, {}).percent(found.after),
          budget.exceeded ? "exceeded" : "kept", found.name, out.place(found.spot)}});
  }
  out.brief().add(std::move(budgets));
  add_findings(out, checked, limit);
  return out.brief();
}

std::string github_annotations(const Analysis& analysis, const Checked& checked,
                               const ShownFiles& files) {
  // GitHub shows no more errors of one step, and no longer message.
  constexpr std::size_t kMostErrors = 10;
  constexpr std::size_t kLongestName = 1000;
  const CostText text(checked, analysis.view());
  std::vector<std::string> commands;
  const auto add = [&](std::string_view level, std::string_view title, const Spot& spot,
                       const std::string& message) {
    const std::string file = spot.uri.empty() ? "" : files.name_of(uri_to_path(spot.uri));
    std::string place;
    if (!file.empty() && std::filesystem::path(file).is_relative()) {
      place = fmt::format("file={},{}", github_escaped(file, true),
                          spot.line == 0 ? "" : fmt::format("line={},", spot.line));
    }
    commands.push_back(
        fmt::format("::{} {}title={}::{}\n", level, place, title, github_escaped(message, false)));
  };
  const auto figures = [&](const Culprit& culprit) {
    return fmt::format("{} went from {} to {} ({}) in {}", culprit.name.substr(0, kLongestName),
                       text.amount(culprit.before), text.amount(culprit.after),
                       relative_change(culprit.change, culprit.before), checked.metric);
  };
  for (const CheckedBudget& budget : checked.budgets) {
    if (!budget.exceeded || !budget.found) continue;
    add("error", "Over budget", budget.found->spot,
        figures(*budget.found) + ", and its budget is " + budget.limit + ".");
  }
  for (const Culprit& culprit : checked.grew)
    add("error", "Regression", culprit.spot, figures(culprit) + ".");
  commands.resize(std::min(commands.size(), kMostErrors - 1));
  if (checked.whole->verdict == Verdict::changed && checked.whole->change > 0)
    add("error", "Regression", {}, checked.whole->sentence);
  for (const CheckedBudget& budget : checked.budgets) {
    if (!budget.found) add("warning", "Budget", {}, absent_budget(budget));
  }
  return join(commands, "");
}

}  // namespace emberline
