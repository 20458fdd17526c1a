#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/io/uri.h"
#include "core/reports/code/calls.h"
#include "core/reports/code/listing.h"
#include "core/reports/function_search.h"
#include "daemon/briefs/briefs.h"

namespace emberline {
namespace {

constexpr std::size_t kMostNamesakes = 3;

/// Whether `wanted`, which may have been copied from a place such as `[src/a.c:12]`, names a path.
bool is_end_of_path(std::string wanted, std::string path) {
  wanted = Regex(R"(^(?:≈ |\[|\./)*(.*?)(?::\d+.*)?\]?$)", "").fill(wanted, "\\1").value_or(wanted);
  std::ranges::replace(wanted, '\\', '/');
  std::ranges::replace(path, '\\', '/');
  return wanted.empty() || path == wanted || path.ends_with("/" + wanted);
}

/// The rows of one name, heaviest first.
std::vector<Row> rows_named(const BriefContext& context, CurrentCode& code,
                            const FunctionName& function) {
  constexpr std::size_t kMostOffered = 8;
  const std::string_view name = trim(function.name);
  std::vector<Row> rows = find_functions(context.analysis, name, true);
  if (rows.empty() || name.empty()) {
    throw bad_field("function", fmt::format("no function with a cost is called {}; the summary "
                                            "lists the hottest",
                                            quoted_excerpt(name)));
  }
  std::erase_if(rows, [&](const Row& row) {
    if (is_end_of_path(function.file, row.file)) return false;
    const Spot spot = spot_of(context.analysis, code, Selection{.pivot = row.key});
    return !is_end_of_path(function.file, uri_to_path_text(spot.uri));
  });
  if (rows.empty()) {
    throw bad_field("file", fmt::format("{} has no cost in a file called {}", quoted_excerpt(name),
                                        quoted_excerpt(function.file)));
  }
  std::vector<std::string> names;
  for (const Row& row : rows) {
    if (names.size() < kMostOffered && std::ranges::count(names, row.name) == 0)
      names.push_back(row.name);
  }
  if (names.size() == 1) return rows;
  throw bad_field("function", fmt::format("{} fits several functions; the heaviest are: {}",
                                          quoted_excerpt(name), join(names, " | ")));
}

Brief::Table lines_table(BriefWriter& out, const ListedFunction& function,
                         const std::string& file) {
  using enum Brief::Column::Kind;
  constexpr std::size_t kLongestCode = 160;
  constexpr std::size_t kListedWhole = 40;
  Brief::Table table{"Lines of " + file,
                     {{"self"}, {"total"}, {"verdict", words}, {"line"}, {"code", code}}};
  for (const auto& [line, is_removed] : function.all_lines()) {
    std::string text;
    for (const char c : line->text.value_or("").substr(0, kLongestCode))
      text += c == '\t' ? "  " : std::string(1, c);
    if (!line->mark().empty())
      out.brief().note("Marks: ≈ the cost may be of another line, * edited since, + added.");
    table.rows.push_back(
        {{out.percent(line->self), out.percent(line->total), BriefWriter::verdict(*line),
          is_removed ? "gone" : std::string(line->mark()) + std::to_string(line->line), text},
         std::abs(line->total)});
  }
  // In a long function, the lines with a cost stay, and then their neighbours.
  if (!table.rows.empty() && table.rows[0].importance == 0) table.rows[0].importance = -1;
  for (std::size_t at = 1; at < table.rows.size(); ++at) {
    std::int64_t& importance = table.rows[at].importance;
    if (importance == 0) importance = std::min<std::int64_t>(table.rows[at - 1].importance, 0) - 1;
  }
  for (std::size_t at = table.rows.size(); at-- > 1;) {
    std::int64_t& importance = table.rows[at - 1].importance;
    importance = std::max(importance, std::min<std::int64_t>(table.rows[at].importance, 0) - 1);
  }
  if (table.rows.size() > kListedWhole) {
    table.left_out =
        std::erase_if(table.rows, [](const Brief::Row& row) { return row.importance < -2; });
    table.how_to_get_more = "they have no cost";
  }
  return table;
}

std::string hottest_line_sentence(BriefWriter& out, const ListedFunction& function,
                                  const std::string& file) {
  const Profile& profile = out.context().analysis.profile();
  const auto lines = function.all_lines();
  const auto hottest = std::ranges::max_element(
      lines, {}, [](const auto& entry) { return std::abs(entry.first->total); });
  if (hottest == lines.end() || profile.metadata.line_quality == LineQuality::function_start)
    return "The profile does not say which of its lines have the cost.";
  const auto& [line, is_removed] = *hottest;
  if (line->total == 0) return "";
  return fmt::format("Its {} is {}{}:{}{}, with {}.",
                     profile.is_comparison() ? "largest change" : "hottest line",
                     line->uncertain || line->stale ? "≈ " : "", file, line->line,
                     is_removed ? " (removed just above)" : "", out.text().both(line->total));
}

void add_calls(BriefWriter& out, CurrentCode& sources, const std::string& title,
               const std::vector<CallEnd>& ends, std::size_t limit) {
  using enum Brief::Column::Kind;
  Brief::Table table{title, {{"cost"}, {"function", code}, {"place", code}, {"code", code}}};
  for (const CallEnd& end : std::span(ends).first(std::min(limit, ends.size()))) {
    const Spot spot = spot_of(out.context().analysis, sources, end.run, end.frame);
    table.rows.push_back(
        {{out.text().percent(end.cost), end.name, out.place(spot), out.code(spot)}});
  }
  table.left_out = ends.size() - table.rows.size();
  table.how_to_get_more = out.context().how_to_get_more;
  out.brief().add(std::move(table));
}

void note_namesakes(BriefWriter& out, std::size_t count) {
  if (count <= kMostNamesakes) return;
  out.brief().add(fmt::format("The same name in {} more files is left out; name a file to see one.",
                              count - kMostNamesakes));
}

}  // namespace

Brief source_brief(const BriefContext& context, CurrentCode& code, const FunctionName& function) {
  const std::string name = rows_named(context, code, function).front().name;
  BriefWriter out(context);
  const Symbols& symbols = context.analysis.symbols();
  if (std::ranges::none_of(symbols.functions,
                           [&](const Function& f) { return symbols.strings[f.name] == name; }))
    throw bad_field("function", quoted_excerpt(name) + " stands for code without symbols");
  // A function whose cost is the same on both sides of a comparison still has source to show.
  View view = context.analysis.view();
  view.keep_unchanged = true;
  Listing listed = listing(context.analysis.with(view), "^" + Regex::escape(name) + "$", code,
                           [&](const std::filesystem::path& file) { return out.may_show(file); });
  const auto is_elsewhere = [&](const ListedFunction& one) {
    return !is_end_of_path(function.file, one.file) &&
           !is_end_of_path(function.file, one.local_file.value_or(""));
  };
  // All of a function's lines may have been inlined from other files than its own.
  if (!std::ranges::all_of(listed.functions, is_elsewhere))
    std::erase_if(listed.functions, is_elsewhere);
  std::ranges::stable_sort(listed.functions, std::greater(),
                           [](const ListedFunction& one) { return std::abs(one.total); });
  if (listed.whole) out.brief().add(listed.whole->sentence);
  for (const ListedFunction& one :
       std::span(listed.functions).first(std::min(listed.functions.size(), kMostNamesakes))) {
    const std::string file =
        one.local_file ? context.files.name_of(*one.local_file) : out.place({.file = one.file});
    const std::string verdict = BriefWriter::verdict(one);
    const std::string line = hottest_line_sentence(out, one, file);
    out.brief().add(fmt::format("{}: {}{}. {} {}", one.name, out.text().self_and_total(one),
                                verdict.empty() ? "" : ", " + verdict, line, join(one.notes, " ")));
    if (&one == &listed.functions.front()) out.add_cautions();
    out.brief().add(lines_table(out, one, file));
  }
  note_namesakes(out, listed.functions.size());
  if (context.analysis.profile().metadata.line_quality == LineQuality::self_only)
    out.brief().note(
        "This profile knows only the self cost of lines, so a call's cost is on no line.");
  if (const std::string& caveat = context.analysis.profile().metadata.line_caveat; !caveat.empty())
    out.brief().note(caveat);
  out.brief().note(
      fmt::format("100% is {} of {}.", out.text().amount(listed.total), listed.metric));
  return out.brief();
}

Brief calls_brief(const BriefContext& context, CurrentCode& code, const FunctionName& function,
                  std::size_t limit) {
  BriefWriter out(context);
  const LineView view(context.analysis, {});
  const std::vector<Row> rows = rows_named(context, code, function);
  for (const Row& row : std::span(rows).first(std::min(rows.size(), kMostNamesakes))) {
    const std::string place =
        out.place(spot_of(context.analysis, code, Selection{.pivot = row.key}));
    const std::vector<CallEnd> callers = callers_of(view, row.key);
    out.brief().add(fmt::format(
        "{}{}: {}. {}", row.name, place.empty() ? "" : " at " + place,
        out.text().self_and_total(row),
        callers.empty() ? "It has no callers."
                        : fmt::format("Its heaviest caller is {}.", callers.front().name)));
    if (&row == &rows.front()) out.add_cautions();
    add_calls(out, code, "Callers, each at its heaviest call", callers, limit);
    add_calls(out, code, "Callees, each at its own heaviest line", callees_of(view, row.key),
              limit);
  }
  note_namesakes(out, rows.size());
  const Summary& summary = out.text().summary();
  out.brief().note(
      fmt::format("100% is {} of {}.", out.text().amount(summary.total), summary.metric));
  return out.brief();
}

}  // namespace emberline
