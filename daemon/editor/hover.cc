#include "daemon/editor/hover.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/io/uri.h"
#include "core/model/metric_names.h"
#include "core/reports/change_text.h"
#include "core/reports/code/file_report.h"
#include "core/reports/code/lines.h"
#include "core/reports/rows.h"
#include "core/reports/time_split.h"
#include "daemon/editor/annotations.h"
#include "daemon/editor/display_text.h"

namespace emberline {
namespace {

template <class Line>
std::optional<Line> cost_at(const std::vector<Line>& lines, std::int32_t number) {
  const auto line = std::ranges::find(lines, number, &LineCost::line);
  return line == lines.end() ? std::nullopt : std::optional(*line);
}

/// Writes the text of the hover on one line.
class HoverText {
 public:
  HoverText(const ShownProfile& from, CurrentCode& code, const PlacedFile& file, std::int32_t line,
            const HoverMarkup& markup, const std::stop_token& stop)
      : from_(from), code_(code), file_(file), line_(line), markup_(markup), stop_(stop) {}

  /// The text is empty for a line without a cost.
  std::string write() {
    const LineView view = from_.lines_in_context(from_.view, stop_);
    const FileLines costs = line_costs(view, file_, line_);
    const auto cost = cost_at(costs.lines, line_);
    const auto removed =
        view.analysis.weights().has_before() ? cost_at(costs.removed, line_) : std::nullopt;
    if (!cost && !removed) return {};
    const CostText text(summarize(view.analysis), from_.view);
    heading(view, cost && cost->self != 0);
    if (removed)
      paragraph("Lines that were removed just above: " +
                markup_.text(text.self_and_total(*removed)));
    if (!cost) return join(paragraphs_, "\n\n");
    // Warnings come first, since an editor cuts a long hover off.
    if (cost->stale) paragraph(markup_.italic("This line was edited after it was measured."));
    const FileAnnotations annotations = annotate(from_, view, file_);
    for (const std::string& warning : annotations.warnings) paragraph("⚠ " + markup_.text(warning));
    if (cost->before && cost->after) {
      paragraph(fmt::format("Total before: {}, after: {}",
                            markup_.text(text.amount(cost->before->total)),
                            markup_.text(text.amount(cost->after->total))));
    }
    if (cost->judged) {
      const bool shows_self = from_.settings.cost == CostKind::self;
      paragraph(markup_.text(
          describe_judgement(text, shows_self ? cost->judged->self : cost->judged->total)));
    }
    running_and_waiting(view);
    metrics(view);
    if (cost->added) paragraph(markup_.italic("This line was added after the baseline."));
    calls(view, text);
    for (const std::string& note : annotations.notes) paragraph(markup_.italic(markup_.text(note)));
    return join(paragraphs_, "\n\n");
  }

 private:
  void paragraph(std::string text) { paragraphs_.push_back(std::move(text)); }

  /// If a profile has costs only for whole functions, it may still know the lines of calls, as
  /// Xdebug's does. Such a line does not stand for its function.
  std::string subject(const LineView& view, bool has_self_cost) const {
    if (view.quality() != LineQuality::function_start) return fmt::format("Line {}", line_);
    const auto spans_line = [&](const FunctionCost& function) {
      return function.line < line_ && line_ <= function.last_line && function.frames.size() > 1;
    };
    const bool is_call =
        !has_self_cost && std::ranges::any_of(function_costs(view, file_), spans_line);
    return is_call ? fmt::format("The calls on line {}", line_) : "This function";
  }

  void heading(const LineView& view, bool has_self_cost) {
    const Opened& opened = from_.opened();
    const auto name = [&](const std::vector<std::string>& files) {
      return markup_.text(distinct_name(files.front(), from_.open_inputs)) +
             (files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "");
    };
    paragraph(fmt::format(
        "{} in {}{}{}", markup_.bold(subject(view, has_self_cost)), name(opened.sources),
        opened.base.empty() ? "" : " against " + name(opened.base),
        view.weights.get() == &view.analysis.weights() ? "" : ", within the selected frame"));
  }

  std::string cell(const CostText& text, std::int64_t cost) const {
    return markup_.text(text.both(cost));
  }

  CurrentLineCost cost_in(const LineView& view) const {
    return cost_at(line_costs(view, file_, line_).lines, line_).value_or(CurrentLineCost{});
  }

  void running_and_waiting(const LineView& view) {
    const std::optional<TimeSplitter> splitter = TimeSplitter::of(view.analysis);
    if (!splitter) return;
    const auto total_in = [&](const Analysis& analysis) {
      View other = from_.view;
      other.metric = analysis.metric().name;
      return cost_in(from_.lines_in_context(other, stop_)).total;
    };
    const auto [running, waiting] =
        splitter->split(total_in(splitter->first), total_in(splitter->second));
    const CostText text({.unit = "nanoseconds", .total = saturating_add(running, waiting)}, {});
    paragraph(markup_.text(
        fmt::format("Running {}, waiting {}", text.both(running), text.both(waiting))));
  }

  void metrics(const LineView& shown) {
    // Beyond this many, those in which the line has no cost would push the calls out of sight.
    constexpr std::size_t kAlwaysListed = 4;
    const Profile& profile = shown.analysis.profile();
    std::vector<HoverMarkup::TableRow> table{{"", "Self", "Total"}};
    View view = from_.view;
    for (const Metric& metric : profile.metrics) {
      if (!metric.has_times && (view.time_range || view.base_range)) continue;
      view.metric = metric.name;
      const LineView other = from_.lines_in_context(view, stop_);
      const CostText text(summarize(other.analysis), view);
      const CurrentLineCost cost = cost_in(other);
      if (cost.line == 0 && profile.metrics.size() > kAlwaysListed) continue;
      const std::string title = meaning_of(metric, profile.metadata.format).title;
      const std::string name =
          markup_.text(to_lower(title) == to_lower(metric.name) ? metric.name
                                                                : title + " (" + metric.name + ")");
      table.push_back({metric.name == shown.analysis.metric().name ? markup_.bold(name) : name,
                       cell(text, cost.self), cell(text, cost.total)});
    }
    paragraph(markup_.table(table));
  }

  /// Callers and callees share one table, so that their figures line up.
  void calls(const LineView& view, const CostText& text) {
    constexpr std::size_t kLongestName = 36;
    std::vector<HoverMarkup::TableRow> table;
    for (const auto& [title, ends] : {std::pair("Called from", callers_of(view, file_, line_)),
                                      std::pair("Calls", callees_of(view, file_, line_))}) {
      if (ends.empty()) continue;
      table.push_back({table.empty() ? title : markup_.bold(title), ""});
      for (const CallEnd& end : std::span(ends).first(std::min(ends.size(), kMostCallsListed))) {
        std::string name = markup_.text(brief_name(end.name, kLongestName));
        if (const std::string place = place_among(end, ends, view.analysis.symbols());
            !place.empty()) {
          name += " " + markup_.text("(" + place + ")");
        }
        const CodePlace found =
            place_of_frame(code_, end.run, end.frame, std::string_view(title) == "Calls");
        if (found.line != 0) {
          name =
              markup_.link(name, fmt::format("{}#L{}", path_to_uri(found.file->path), found.line));
        }
        table.push_back({name, cell(text, end.cost)});
      }
      if (ends.size() > kMostCallsListed)
        table.push_back({fmt::format("and {} more", ends.size() - kMostCallsListed), ""});
    }
    if (!table.empty()) paragraph(markup_.table(table));
  }

  const ShownProfile& from_;
  CurrentCode& code_;
  const PlacedFile& file_;
  std::int32_t line_;
  const HoverMarkup& markup_;
  const std::stop_token& stop_;
  std::vector<std::string> paragraphs_;
};

}  // namespace

std::optional<Hover> hover(const ShownProfile& from, const HoverParams& params,
                           const HoverMarkup& markup, const std::stop_token& stop) {
  if (!from.settings.enabled || params.position.line >= INT32_MAX) return std::nullopt;
  CurrentCode code = from.code(stop);
  const PlacedFile* const file = from.file_at(code, params.text_document.uri);
  if (file == nullptr) return std::nullopt;
  std::string text = HoverText(from, code, *file,
                               static_cast<std::int32_t>(params.position.line) + 1, markup, stop)
                         .write();
  if (text.empty()) return std::nullopt;
  return Hover{{std::move(text), markup.kind()}};
}

}  // namespace emberline
