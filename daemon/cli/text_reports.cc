#include "daemon/cli/text_reports.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/text.h"
#include "core/locate/recorded_path.h"
#include "core/model/units.h"
#include "core/reports/change_text.h"
#include "core/reports/samples.h"

namespace emberline {
namespace {

std::string_view inline_mark(bool inlined) { return inlined ? " (inline)" : ""; }

/// As in pprof, only the calls that trimming kept decide whether a row is marked as inlined.
std::string_view inline_mark(const Calls& row) {
  const auto inlined = std::ranges::count(row.callers, true, &Neighbour::inlined);
  if (inlined > 0 && inlined < std::ssize(row.callers)) return " (partial-inline)";
  return inline_mark(inlined > 0);
}

const Judgement* judgement_of(const Costs& costs, Judgement Judgements::* of) {
  return costs.judged ? &(*costs.judged.*of) : nullptr;
}

/// The words for a column of verdicts. A cost that is 0 on both sides has none.
std::string_view short_verdict(const Costs& costs, Judgement Judgements::* of) {
  const Judgement* const judged = judgement_of(costs, of);
  if (judged == nullptr || (judged->low == 0 && judged->high == 0)) return ".";
  if (judged->verdict == Verdict::changed) return "changed";
  return judged->verdict == Verdict::noise ? "noise" : "too-few";
}

/// Formats pprof's columns flat, flat%, sum%, cum and cum%. sum% is a running total, so call `next`
/// once for each row, in order.
class CostColumns {
 public:
  explicit CostColumns(const Page& page) : page_(page) {}

  std::string titles() const {
    const std::size_t width = page_.percent(0).size();
    return fmt::format("{:>10} {:>{}} {:>{}} {:>10} {:>{}}", "flat", "flat%", width, "sum%", width,
                       "cum", "cum%", width);
  }
  std::string next(const Costs& costs) {
    sum_ += costs.self;
    return fmt::format("{} {} {}", pair(costs.self, judgement_of(costs, &Judgements::self)),
                       page_.percent(sum_),
                       pair(costs.total, judgement_of(costs, &Judgements::total)));
  }

 private:
  std::string pair(std::int64_t value, const Judgement* judged) const {
    return page_.hot(fmt::format("{:>10} {}", page_.value(value), page_.percent(value)), value,
                     judged);
  }

  const Page& page_;
  std::int64_t sum_ = 0;
};

/// Joins the values of each key, so that `k=a` and `k=b` become (`k`, `a b`). It takes only numeric
/// labels if `numbers` is set, and otherwise only text labels. `labels` must be sorted by key.
template <class Text>
std::vector<std::pair<std::string, std::string>> by_key(const std::vector<SampleLabel>& labels,
                                                        bool numbers, Text text) {
  std::vector<std::pair<std::string, std::string>> keys;
  for (const SampleLabel& label : labels) {
    if (label.number.has_value() != numbers) continue;
    const std::string key = printable(label.key);
    if (keys.empty() || keys.back().first != key) {
      keys.emplace_back(key, printable(text(label)));
    } else {
      keys.back().second += " " + printable(text(label));
    }
  }
  return keys;
}

void print_raw_sample(Page& page, const RawSample& sample) {
  page.line(" {:>10}: {}", fmt::join(sample.values, " "), fmt::join(sample.locations, " "));
  const auto as_recorded = [](const SampleLabel& label) {
    if (!label.number) return label.text;
    return std::to_string(*label.number) + (label.unit ? " " + *label.unit : "");
  };
  for (const bool numbers : {false, true}) {
    std::vector<std::string> keys;
    for (const auto& [key, values] : by_key(sample.labels, numbers, as_recorded)) {
      keys.push_back(fmt::format("{}:[{}]", key, values));
    }
    if (!keys.empty()) page.line("{:16}{}", "", join(keys, " "));
  }
}

void print_raw_location(Page& page, const RawLocation& location) {
  std::string start = fmt::format("{:6}: {} ", location.id, location.address);
  if (location.mapping != 0) start += fmt::format("M={} ", location.mapping);
  if (location.lines.empty()) page.line("{}", start);
  for (const RawLine& line : location.lines) {
    const bool renamed = !line.system_name.empty() && line.system_name != line.name;
    page.line("{:13}{} {}:{}:{} s={}{}", std::exchange(start, ""), printable(line.name),
              printable(line.file), line.line, line.column, line.start_line,
              renamed ? "(" + printable(line.system_name) + ")" : "");
  }
}

void print_mappings(Printer& page, const Info& info) {
  if (!info.mappings.empty()) page.line("{}", page.bold("Mappings"));
  for (std::size_t i = 0; i < info.mappings.size(); ++i) {
    const MappingInfo& m = info.mappings[i];
    page.line("{}: {}/{}/{} {} {} {}", i + 1, m.start, m.limit, m.offset, printable(m.file),
              printable(m.build_id), m.has_functions ? "[FN]" : "");
  }
}

}  // namespace

void print_top(Page& page, const CallTable& table) {
  page.share_unit(table.rows);
  page.heading(table, table.rows.size());
  CostColumns columns(page);
  const auto sides = [&](const std::string& before, const std::string& after) {
    return table.comparison ? fmt::format(" {:>11} {:>11}", before, after) : "";
  };
  const auto verdicts = [&](std::string_view self, std::string_view total) {
    return table.whole ? fmt::format(" {:>7} {:>7}", self, total) : "";
  };
  page.line("{}", page.bold(columns.titles() + sides("flat before", "flat after") +
                            verdicts("flat is", "cum is")));
  for (const Calls& row : table.rows) {
    page.line(
        "{}{}{}  {}{}", columns.next(row),
        sides(page.value(row.before.value_or(SelfTotal{}).self),
              page.value(row.after.value_or(SelfTotal{}).self)),
        verdicts(short_verdict(row, &Judgements::self), short_verdict(row, &Judgements::total)),
        page.name(row), inline_mark(row));
  }
}

void print_calls(Page& page, const CallTable& table, std::size_t shown) {
  page.share_unit(table.rows);
  page.heading(table, shown);
  CostColumns columns(page);
  const std::string titles = columns.titles() + "   calls calls% ";
  const std::string rule = std::string(titles.size(), '-') + "+-------------";
  page.line("{}\n{}", rule, page.bold(titles + "+ context"));
  for (const Calls& row : table.rows) {
    const auto print = [&](const std::vector<Neighbour>& neighbours) {
      for (const Neighbour& other : neighbours) {
        const std::string figures =
            fmt::format("{} {} ", page.value(other.weight), page.percent(other.weight, row.total));
        page.line("{:>{}}|   {}{}", figures, titles.size(), page.name(other),
                  inline_mark(other.inlined));
      }
    };
    page.line("{}", rule);
    print(row.callers);
    page.line("{}{:16}| {}", columns.next(row), "", page.bold(page.name(row)));
    print(row.callees);
  }
  if (!table.rows.empty()) page.line("{}", rule);
}

void print_graph(Page& page, const Graph& graph) {
  page.share_unit(graph.nodes);
  page.heading(graph, graph.nodes.size(), true);
  CostColumns columns(page);
  page.line("{}", page.bold(" node " + columns.titles()));
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    page.line("{:5} {}  {}", i + 1, columns.next(graph.nodes[i]), page.name(graph.nodes[i]));
  }
  page.line("\n{}", page.bold(" from    to     weight"));
  for (const GraphEdge& edge : graph.edges) {
    page.line("{:5} {:5} {:>10}  {} {} {}{}", edge.from + 1, edge.to + 1, page.value(edge.weight),
              page.name(graph.nodes[edge.from]), edge.residual ? "..>" : "->",
              page.name(graph.nodes[edge.to]), inline_mark(edge.inlined));
  }
}

void print_listing(Page& page, const Listing& listing) {
  page.line("Total: {}", page.value(listing.total));
  for (const ListedFunction& function : listing.functions) {
    if (function.file.empty()) {
      page.line("No source information for {}", printable(function.name));
      continue;
    }
    page.line("{}", page.bold(fmt::format("ROUTINE ======================== {} in {}",
                                          printable(function.name), page.path(function.file))));
    page.line("{:>10} {:>10} (flat, cum) {} of Total", page.value(function.self),
              page.value(function.total), page.percent(function.total));
    if (parse_path(function.file).parts.empty()) {
      page.line(" This code is not in a file");
    } else if (!function.local_file) {
      page.line(
          " The file was not found; run this in its project, or set --source-path or --trim-path");
    }
    for (const std::string& note : function.notes) page.line(" {}", printable(note));
    // Marks get a column of their own after the colon, as in a diff, so that the columns before
    // it stay as pprof prints them.
    const bool has_marks =
        !function.removed.empty() ||
        std::ranges::any_of(function.lines, [](const auto& line) { return !line.mark().empty(); });
    for (const auto& [line, is_removed] : function.all_lines()) {
      std::vector<std::string> between_tabs;
      const std::string text = line->text.value_or("");
      for (const std::string_view part : split(text, '\t')) between_tabs.push_back(printable(part));
      const std::string verdict =
          line->judged && line->total != 0
              ? fmt::format("  [{}]", verdict_text(line->judged->total.verdict))
              : "";
      page.line("{} {} {:>6}:{:{}}{}{}",
                page.cell(line->self, judgement_of(*line, &Judgements::self)),
                page.cell(line->total, judgement_of(*line, &Judgements::total)),
                is_removed ? "gone" : std::to_string(line->line), is_removed ? "-" : line->mark(),
                has_marks ? 2 : 0, join(between_tabs, "\t"), verdict);
    }
  }
}

void print_disassembly(Page& page, const Disassembly& disassembly) {
  page.line("Total: {}", page.value(disassembly.total));
  for (const Routine& routine : disassembly.routines) {
    page.line("{}", page.bold(fmt::format("ROUTINE ======================== {} in {}",
                                          printable(routine.name), printable(routine.binary))));
    page.line("{:>10} {:>10} (flat, cum) {} of Total", page.value(routine.self),
              page.value(routine.total), page.percent(routine.total));
    for (const InstructionRun& run : routine.runs) {
      if (!run.file.empty()) {
        std::string text = fmt::format("{}:{}", base_name(run.file), run.line);
        if (!run.inlined.empty()) text += " (in " + run.inlined.back() + ")";
        if (run.source) text.append("  ").append(trim(*run.source));
        std::ranges::replace(text, '\t', ' ');
        page.line("{:22}; {}", "", printable(text));
      }
      for (const Instruction& instruction : run.instructions) {
        page.line("{} {} {:>10}: {}", page.cell(instruction.self), page.cell(instruction.total),
                  instruction.address.substr(2), printable(instruction.text));
      }
    }
  }
}

void print_tags(Page& page, const Tags& tags) {
  for (const Tag& tag : tags.tags) {
    page.line(" {}: Total {} of {} ({})", page.bold(printable(tag.key)), page.value(tag.total),
              page.value(tags.total), page.percent(tag.total));
    for (const TagValue& value : tag.values) {
      const std::string figures =
          fmt::format("{:>12} ({})", page.value(value.total), page.percent(value.total));
      page.line("{}: {}", page.hot(figures, value.total), printable(value.value));
    }
    page.line("");
  }
}

std::string lines_text(const Info& info) {
  if (!info.has_lines) return "none";
  if (!info.line_caveat.empty()) return info.line_caveat;
  if (info.line_quality == LineQuality::self_only) return "self costs only";
  return info.line_quality == LineQuality::exact ? "exact" : "only where functions start";
}

void print_info(Printer& page, const Info& info) {
  const auto item = [&](std::string_view label, const std::string& text) {
    if (!text.empty()) page.line("{}{}", page.bold(fmt::format("{:10}", label)), printable(text));
  };
  const auto amount = [](std::int64_t value, const Metric& metric) {
    return format_value(static_cast<double>(value) / static_cast<double>(metric.scale),
                        metric.unit);
  };
  item("Format", info.format + (info.comparison ? ", compared with a base" : ""));
  item("Writer", info.writer);
  item("Time", info.time);
  if (info.duration_nanos != 0) item("Duration", amount(info.duration_nanos, {"", "ns"}));
  if (info.period != 0) {
    item("Period", amount(info.period, info.period_type) + " of " + info.period_type.name);
  }
  item("Samples", std::to_string(info.sample_count));
  if (info.timeline_nanos) {
    item("Timeline",
         amount(*info.timeline_nanos, {"", "ns"}) +
             (info.has_only_order ? ", of samples in order and not at their times" : ""));
  }
  for (const MetricInfo& metric : info.metrics) {
    item("Metric",
         fmt::format("{} ({}): {}{}", metric.name, metric.unit, amount(metric.total, metric),
                     metric.name == info.default_metric ? ", the default" : ""));
    if (!metric.description.empty()) item("", "  " + metric.title + ": " + metric.description);
  }
  for (const HeapSnapshot& snapshot : info.snapshots)
    item("Snapshot", snapshot.name + " at " + amount(snapshot.time, {"", "ns"}));
  item("Labels", join(info.label_keys, ", "));
  for (const std::string& comment : info.comments) item("Comment", comment);
  item("Doc", info.doc_url);
  if (info.estimated_stacks) item("Stacks", "estimated from a call graph; self costs are exact");
  item("Lines", lines_text(info));
  print_mappings(page, info);
}

void print_traces(Page& page) {
  constexpr std::string_view kRule =
      "-----------+-------------------------------------------------------";
  page.profile_heading();
  for_each_page(traces, page.analysis(), [&](const Traces& some) {
    for (const Trace& trace : some.traces) {
      page.line("{}", kRule);
      for (const bool numbers : {false, true}) {
        const auto text = [](const SampleLabel& label) { return label.text; };
        for (const auto& [key, values] : by_key(trace.labels, numbers, text)) {
          page.line("{:>10}:  {}", key, values);
        }
      }
      std::string value = page.value(trace.value);
      for (const TraceFrame& frame : trace.frames) {
        page.line("{:>10}   {}{}", std::exchange(value, ""), page.name(frame),
                  inline_mark(frame.inlined));
      }
    }
  });
  page.line("{}", kRule);
}

void print_raw(Page& page, const Info& info) {
  for (const std::string& comment : info.comments) page.line("Comment: {}", printable(comment));
  page.line("PeriodType: {} {}", printable(info.period_type.name),
            printable(info.period_type.unit));
  page.line("Period: {}", info.period);
  if (!info.time.empty()) page.line("Time: {}", info.time);
  if (info.duration_nanos != 0) {
    page.line("Duration: {}", format_value(static_cast<double>(info.duration_nanos), "ns"));
  }
  std::vector<std::string> metrics;
  metrics.reserve(info.metrics.size());
  for (const MetricInfo& metric : info.metrics) {
    metrics.push_back(fmt::format("{}/{}{}{}", metric.name, metric.unit,
                                  metric.scale == 1 ? "" : fmt::format("/{}", metric.scale),
                                  metric.name == info.default_metric ? "[dflt]" : ""));
  }
  page.line("{}\n{}", page.bold("Samples:"), printable(join(metrics, " ")));

  std::map<std::uint32_t, RawLocation> locations;
  for_each_page(raw, page.analysis(), [&](const Raw& some) {
    for (const RawSample& sample : some.samples) print_raw_sample(page, sample);
    for (const RawLocation& location : some.locations) locations.try_emplace(location.id, location);
  });
  page.line("{}", page.bold("Locations"));
  for (const auto& [id, location] : locations) print_raw_location(page, location);
  print_mappings(page, info);
}

}  // namespace emberline
