#include "daemon/cli/page.h"

#include <cmath>
#include <ctime>

#include <fmt/chrono.h>

#include "core/base/text.h"
#include "core/model/units.h"
#include "core/reports/printed.h"
#include "core/reports/rows.h"

namespace emberline {

void Page::fit_unit_to(const SelfTotal& costs) {
  const std::int64_t size = std::abs(costs.self != 0 ? costs.self : costs.total);
  if (smallest_ != 0 && (size == 0 || size >= smallest_)) return;
  smallest_ = size;
  unit_ = table_unit(analysis_, size);
}

void Page::share_unit() {
  const auto costs = row_costs(analysis_);
  for (const Cost& cost : costs->costs) {
    if (is_listed(analysis_.view(), cost)) fit_unit_to(costs_of(analysis_, cost));
  }
}

std::string Page::value(std::int64_t value) const {
  return printable(printed_value(analysis_, value, unit_));
}

std::string Page::percent(std::int64_t value, std::int64_t whole) const {
  // A comparison needs one more column, for the sign.
  return fmt::format("{:>{}}", format_percent(value, whole),
                     analysis_.weights().has_before() ? 7 : 6);
}

std::string Page::path(std::string_view recorded) const {
  std::vector<std::string> prefixes = invocation_.paths.trim_path;
  // Bazel's builds record paths under /proc/self/cwd, which pprof always removes too.
  prefixes.insert(prefixes.end(), {"/proc/self/cwd/./", "/proc/self/cwd/"});
  for (std::string& prefix : prefixes) {
    if (!prefix.ends_with('/')) prefix += '/';
    if (recorded.starts_with(prefix)) return printable(recorded.substr(prefix.size()));
  }
  return printable(recorded);
}

std::string Page::name(const Place& place) const {
  const RowId id{place.row_id};
  const std::string printed = analysis_.rows().printed_name(id);
  const bool has_file = analysis_.rows().identity(id).file != StringId::empty;
  const std::size_t file = has_file ? printed.rfind(place.file) : std::string::npos;
  if (file == std::string::npos) return printable(printed);
  return printable(printed.substr(0, file)) + path(printed.substr(file));
}

std::string Printer::styled(const std::string& text, std::string_view code) const {
  return color_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : text;
}

std::string Page::hot(const std::string& text, std::int64_t value, const Judgement* judged) const {
  if (judged != nullptr && judged->verdict != Verdict::changed) return styled(text, "90");
  const double share =
      std::abs(static_cast<double>(value) / static_cast<double>(analysis_.total()));
  // The test is negated so that NaN, from 0 / 0, gets no colour.
  if (!(share >= 0.01)) return text;
  if (analysis_.weights().has_before()) return styled(text, value < 0 ? "34" : "31");
  return styled(text, share >= 0.1 ? "1;31" : "33");
}

void Page::whole_change() {
  if (const std::optional<WholeChange> whole = summarize(analysis_).whole)
    line("{}\n{}\n", bold(whole->sentence), whole->method);
}

void Page::profile_heading() {
  const Symbols& symbols = analysis_.profile().symbols;
  const Metadata& metadata = analysis_.profile().metadata;
  const auto item = [&](std::string_view label, std::string_view text) {
    if (!text.empty()) line("{}{}", label, printable(text));
  };
  if (symbols.mappings.size() > 1) {
    // By pprof's convention, the first mapping is the main program.
    const Mapping& program = symbols.mappings[MappingId{1}];
    item("File: ", base_name(symbols.strings[program.file]));
    item("Build ID: ", symbols.strings[program.build_id]);
  }
  for (const std::string& comment : metadata.comments) {
    if (!comment.starts_with('#')) item("", comment);
  }
  item(analysis_.view().mean ? "Type: mean_" : "Type: ", analysis_.metric().name);
  item("Doc: ", metadata.doc_url);
  if (metadata.time_nanos != 0) {
    const std::time_t seconds = metadata.time_nanos / 1'000'000'000;
    line("Time: {:%Y-%m-%d %H:%M:%S %Z}", fmt::localtime(seconds));
  }
  if (metadata.duration_nanos != 0) {
    const auto unit = find_unit(analysis_.metric().unit);
    const double nanos = unit && unit->family == UnitFamily::time
                             ? static_cast<double>(analysis_.total()) * unit->size /
                                   static_cast<double>(analysis_.metric().scale)
                             : 0;
    const auto busy = static_cast<std::int64_t>(std::min(std::abs(nanos), 9e18));
    line("Duration: {}, Total samples = {}{}",
         format_value(static_cast<double>(metadata.duration_nanos), "ns"), value(analysis_.total()),
         busy == 0 ? "" : fmt::format(" ({:>6})", format_percent(busy, metadata.duration_nanos)));
  }
  if (metadata.estimated_stacks)
    line("Stacks are estimated from a call graph; flat costs are exact");
}

void Page::heading(const Trimmed& trimmed, std::size_t shown, bool with_edges) {
  if (!invocation_.options.compact_labels) profile_heading();
  const std::vector<std::string> filters = active_filters(analysis_.view());
  if (!filters.empty()) line("Active filters:");
  for (const std::string& filter : filters) line("   {}", printable(filter));

  line("Showing nodes accounting for {}, {} of {} total", value(trimmed.shown),
       trim(percent(trimmed.shown)), value(analysis_.total()));
  const auto dropped = [&](std::uint32_t count, std::string_view what, std::string_view by,
                           std::int64_t cutoff) {
    if (count == 0) return;
    line("Dropped {} {}{} ({} <= {})", count, what, count == 1 ? "" : "s", by, value(cutoff));
  };
  dropped(trimmed.dropped_nodes, "node", "cum", trimmed.node_cutoff);
  if (with_edges) dropped(trimmed.dropped_edges, "edge", "freq", trimmed.edge_cutoff);
  if (const std::size_t left = trimmed.all_nodes - trimmed.dropped_nodes; shown < left) {
    line("Showing top {} nodes out of {}", shown, left);
  }
}

}  // namespace emberline
