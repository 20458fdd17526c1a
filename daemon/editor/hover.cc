#include "daemon/editor/hover.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/uri.h"
#include "core/reports/code/file_report.h"
#include "core/reports/code/lines.h"
#include "core/reports/rows.h"
#include "daemon/editor/annotations.h"
#include "daemon/editor/display_text.h"

namespace emberline {
namespace {

template <class Line>
std::optional<Line> cost_at(const std::vector<Line>& lines, std::int32_t number) {
  const auto line = std::ranges::find(lines, number, &LineCost::line);
  return line == lines.end() ? std::nullopt : std::optional(*line);
}

/// Writes the Markdown of the hover on one line.
class HoverText {
 public:
  HoverText(const ShownProfile& from, CurrentCode& code, const PlacedFile& file, std::int32_t line,
            const std::stop_token& stop)
      : from_(from), code_(code), file_(file), line_(line), stop_(stop) {}

  /// The text is empty for a line without a cost.
  std::string write() {
    const LineView view = from_.lines_in_context(from_.view, stop_);
    const FileLines costs = line_costs(view, file_);
    const auto cost = cost_at(costs.lines, line_);
    const auto removed =
        view.analysis.weights().has_before() ? cost_at(costs.removed, line_) : std::nullopt;
    if (!cost && !removed) return {};
    const CostText text(summarize(view.analysis), from_.view);
    heading(view);
    if (removed)
      paragraph("Lines that were removed just above: " +
                markdown_text(text.self_and_total(*removed)));
    if (!cost) return join(paragraphs_, "\n\n");
    // Warnings come first, since an editor cuts a long hover off.
    if (cost->stale) paragraph("_This line was edited after it was measured._");
    const FileAnnotations annotations = annotate(from_, view, file_);
    for (const std::string& warning : annotations.warnings)
      paragraph("⚠ " + markdown_text(warning));
    metrics(view);
    if (cost->before && cost->after) {
      paragraph(fmt::format("Total before: {}, after: {}",
                            markdown_text(text.amount(cost->before->total)),
                            markdown_text(text.amount(cost->after->total))));
    }
    if (cost->added) paragraph("_This line was added after the baseline._");
    calls(view, text);
    for (const std::string& note : annotations.notes) paragraph("_" + markdown_text(note) + "_");
    return join(paragraphs_, "\n\n");
  }

 private:
  void paragraph(std::string text) { paragraphs_.push_back(std::move(text)); }

  void heading(const LineView& view) {
    const Opened& opened = from_.opened();
    const auto name = [](const std::vector<std::string>& files) {
      return markdown_text(base_name(files.front())) +
             (files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "");
    };
    const bool whole_function = view.quality() == LineQuality::function_start;
    paragraph(fmt::format(
        "**{}** in {}{}{}", whole_function ? "This function" : fmt::format("Line {}", line_),
        name(opened.sources), opened.base.empty() ? "" : " against " + name(opened.base),
        view.weights.get() == &view.analysis.weights() ? "" : ", within the selected frame"));
  }

  /// A table cell. It starts with a wide space, because tables in a hover have no padding.
  static std::string cell(const CostText& text, std::int64_t cost) {
    return fmt::format(" &emsp;{} |", markdown_text(text.both(cost)));
  }

  void metrics(const LineView& shown) {
    std::string table = "| | Self | Total |\n|:--|--:|--:|";
    View view = from_.view;
    for (const Metric& metric : shown.analysis.profile().metrics) {
      view.metric = metric.name;
      const LineView other = from_.lines_in_context(view, stop_);
      const CostText text(summarize(other.analysis), view);
      const CurrentLineCost cost =
          cost_at(line_costs(other, file_).lines, line_).value_or(CurrentLineCost{});
      const std::string_view bold = metric.name == shown.analysis.metric().name ? "**" : "";
      table += fmt::format("\n| {0}{1}{0} |{2}{3}", bold, markdown_text(metric.name),
                           cell(text, cost.self), cell(text, cost.total));
    }
    paragraph(std::move(table));
  }

  /// Callers and callees share one table, so that their figures line up.
  void calls(const LineView& view, const CostText& text) {
    constexpr std::size_t kLongestName = 36;
    std::string table;
    for (const auto& [title, ends] : {std::pair("Called from", callers_of(view, file_, line_)),
                                      std::pair("Calls", callees_of(view, file_, line_))}) {
      if (ends.empty()) continue;
      table += table.empty() ? fmt::format("| {} | |\n|:--|--:|", title)
                             : fmt::format("\n| **{}** | |", title);
      for (const CallEnd& end : std::span(ends).first(std::min(ends.size(), kMostCallsListed))) {
        std::string name = markdown_text(brief_name(end.name, kLongestName));
        if (const std::string place = place_among(end, ends, view.analysis.symbols());
            !place.empty()) {
          name += " " + markdown_text("(" + place + ")");
        }
        const CodePlace found =
            place_of_frame(code_, end.run, end.frame, std::string_view(title) == "Calls");
        if (found.file != nullptr) {
          name = fmt::format("[{}]({}#L{})", name, path_to_uri(found.file->path),
                             std::max(found.line, 1));
        }
        table += fmt::format("\n| {} |{}", name, cell(text, end.cost));
      }
      if (ends.size() > kMostCallsListed)
        table += fmt::format("\n| and {} more | |", ends.size() - kMostCallsListed);
    }
    if (!table.empty()) paragraph(std::move(table));
  }

  const ShownProfile& from_;
  CurrentCode& code_;
  const PlacedFile& file_;
  std::int32_t line_;
  const std::stop_token& stop_;
  std::vector<std::string> paragraphs_;
};

}  // namespace

std::optional<Hover> hover(const ShownProfile& from, const HoverParams& params,
                           const std::stop_token& stop) {
  if (!from.settings.enabled || params.position.line >= INT32_MAX) return std::nullopt;
  CurrentCode code = from.code(stop);
  const PlacedFile* const file = from.file_at(code, params.text_document.uri);
  if (file == nullptr) return std::nullopt;
  std::string text =
      HoverText(from, code, *file, static_cast<std::int32_t>(params.position.line) + 1, stop)
          .write();
  if (text.empty()) return std::nullopt;
  return Hover{{std::move(text)}};
}

}  // namespace emberline
