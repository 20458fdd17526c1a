#include "daemon/lsp/features.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/source/text_file.h"
#include "core/source/uri.h"
#include "core/symbols/names.h"
#include "daemon/source/annotations.h"

namespace emberline {
namespace {

constexpr std::size_t kMostCalls = 5;

/// On one line, and short enough for one.
std::string brief(const std::string& name, std::size_t longest) {
  std::string text = name;
  for (const std::string& shorter : short_names(name)) {
    if (text.size() > longest) text = shorter;
  }
  constexpr std::size_t kCut = 200;
  return printable(text.size() > kCut ? repair_utf8(text.substr(0, kCut)) + "…" : text);
}

/// Escapes only what could become markup or a link, since some editors show the backslashes.
std::string markdown_text(std::string_view raw) {
  const std::string text = printable(raw);
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_markup = std::string_view("\\`*_[]<>|~&$@#!").find(text[at]) != std::string::npos;
    const bool starts_link =
        (text[at] == ':' && at + 1 < text.size() && text[at + 1] == '/') ||
        (text[at] == '.' && at >= 3 && to_lower(text.substr(at - 3, 3)) == "www");
    // VS Code unescapes the brackets in a link's text, and then looks for links in it again.
    const bool starts_target = text[at] == '(' && at > 0 && text[at - 1] == ']';
    if (is_markup || starts_link || starts_target) escaped += '\\';
    escaped += text[at];
  }
  return escaped;
}

std::optional<TrackedFile> shown_file(const Annotated& from, const DocumentParams& params,
                                      const std::stop_token& stop) {
  if (!from.settings.enabled) return std::nullopt;
  return from.sources.track(uri_to_path(params.text_document.uri), stop);
}

std::optional<CurrentLineCost> cost_at(const FileReport& report, std::int32_t number) {
  const std::vector<CurrentLineCost> lines = report.lines();
  const auto line = std::ranges::find(lines, number, &LineCost::line);
  return line == lines.end() ? std::nullopt : std::optional(*line);
}

class HoverText {
 public:
  HoverText(const Annotated& from, const TrackedFile& file, std::int32_t line,
            const std::stop_token& stop)
      : from_(from), file_(file), line_(line), stop_(stop) {}

  /// Empty for a line without a cost.
  std::string write() {
    const LineView view = from_.line_view(from_.view, stop_);
    const FileReport report(view, file_);
    const auto cost = cost_at(report, line_);
    if (!cost) return {};
    const CostText text(summarize(view.analysis), from_.view);
    heading(view);
    // Doubts come first, since a long hover is cut off.
    if (cost->stale) paragraph("_This line was edited after it was measured._");
    const FileAnnotations annotations = annotate(from_, view, file_);
    for (const std::string& warning : annotations.warnings) paragraph("⚠ " + warning);
    metrics(view);
    if (cost->before && cost->after) {
      paragraph(fmt::format("Total before: {}, after: {}",
                            markdown_text(text.amount(cost->before->total)),
                            markdown_text(text.amount(cost->after->total))));
    }
    if (cost->before && (cost->before->total == 0 || cost->after->total == 0)) {
      paragraph("_Only one run has samples here. If the code differs, the line may have moved._");
    }
    calls(report, text);
    for (const std::string& note : annotations.notes) paragraph("_" + note + "_");
    return join(paragraphs_, "\n\n");
  }

 private:
  void paragraph(std::string text) { paragraphs_.push_back(std::move(text)); }

  void heading(const LineView& view) {
    const Opened& opened = from_.sources.views.profile().opened;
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

  /// A hover's tables have no padding of their own.
  static std::string cell(const CostText& text, std::int64_t cost) {
    return fmt::format(" &emsp;{} |", markdown_text(text.both(cost)));
  }

  void metrics(const LineView& shown) {
    std::string table = "| | Self | Total |\n|:--|--:|--:|";
    View view = from_.view;
    for (const Metric& metric : shown.analysis.profile().metrics) {
      view.metric = metric.name;
      const LineView other = from_.line_view(view, stop_);
      const CostText text(summarize(other.analysis), view);
      const CurrentLineCost cost =
          cost_at(FileReport(other, file_), line_).value_or(CurrentLineCost{});
      const std::string_view bold = metric.name == shown.analysis.metric().name ? "**" : "";
      table += fmt::format("\n| {0}{1}{0} |{2}{3}", bold, markdown_text(metric.name),
                           cell(text, cost.self), cell(text, cost.total));
    }
    paragraph(std::move(table));
  }

  /// One table for both, so that their figures line up.
  void calls(const FileReport& report, const CostText& text) {
    constexpr std::size_t kLongestName = 36;
    std::string table;
    for (const auto& [title, ends] : {std::pair("Called from", report.callers(line_)),
                                      std::pair("Calls", report.callees(line_))}) {
      if (ends.empty()) continue;
      table += table.empty() ? fmt::format("| {} | |\n|:--|--:|", title)
                             : fmt::format("\n| **{}** | |", title);
      for (const CallEnd& end : std::span(ends).first(std::min(ends.size(), kMostCalls))) {
        std::string name = markdown_text(brief(end.name, kLongestName));
        if (const auto found = from_.sources.locate(end.place, stop_)) {
          name =
              fmt::format("[{}]({}#L{})", name, path_to_uri(found->file), std::max(found->line, 1));
        }
        table += fmt::format("\n| {} |{}", name, cell(text, end.cost));
      }
      if (ends.size() > kMostCalls)
        table += fmt::format("\n| and {} more | |", ends.size() - kMostCalls);
    }
    if (!table.empty()) paragraph(std::move(table));
  }

  const Annotated& from_;
  const TrackedFile& file_;
  std::int32_t line_;
  const std::stop_token& stop_;
  std::vector<std::string> paragraphs_;
};

}  // namespace

std::vector<InlayHint> inlay_hints(const Annotated& from, const InlayHintParams& params,
                                   const std::stop_token& stop) {
  const auto file = shown_file(from, params, stop);
  if (!file) return {};
  const std::vector<std::string_view> lines = split_lines(*file->text);
  std::vector<InlayHint> hints;
  for (const Cell& cell : annotate(from, from.line_view(from.view, stop), *file).cells) {
    const auto line = static_cast<std::uint32_t>(cell.line - 1);
    if (line < params.range.start.line || line > params.range.end.line) continue;
    // At the end of the line, where it cannot disturb the indentation.
    hints.push_back(
        {{line, utf16_length(lines[line])}, cell.text + (cell.stale ? " (edited)" : "")});
  }
  return hints;
}

std::vector<CodeLens> code_lenses(const Annotated& from, const DocumentParams& params,
                                  const std::stop_token& stop) {
  const auto file = from.settings.code_lens ? shown_file(from, params, stop) : std::nullopt;
  if (!file) return {};
  const LineView view = from.line_view(from.view, stop);
  const CostText text(summarize(view.analysis), from.view);
  const std::vector<FunctionCost> functions = FileReport(view, *file).functions();
  std::vector<CodeLens> lenses;
  for (const FunctionCost& function : functions) {
    if (text.is_under(function.total, from.settings.threshold)) continue;
    std::string title =
        fmt::format("{} total · {} self", text.both(function.total), text.both(function.self));
    if (std::ranges::equal_range(functions, function.line, {}, &FunctionCost::line).size() > 1) {
      constexpr std::size_t kLongestName = 30;
      title.insert(0, brief(function.name, kLongestName) + ": ");
    }
    // VS Code draws `$(name)` as an icon.
    for (std::size_t at = 0; (at = title.find("$(", at)) != std::string::npos;)
      title.insert(++at, " ");
    const Position start{static_cast<std::uint32_t>(function.line - 1), 0};
    const CallersTarget target{from.sources.views.profile().opened.profile,
                               std::to_string(function.key)};
    lenses.push_back({{start, start},
                      {{std::string(kShowCallers), std::vector<Json>(1, to_json(target))}, title}});
  }
  return lenses;
}

std::optional<Hover> hover(const Annotated& from, const HoverParams& params,
                           const std::stop_token& stop) {
  const auto file = shown_file(from, params, stop);
  if (!file || params.position.line >= INT32_MAX) return std::nullopt;
  std::string text =
      HoverText(from, *file, static_cast<std::int32_t>(params.position.line) + 1, stop).write();
  if (text.empty()) return std::nullopt;
  return Hover{{std::move(text)}};
}

std::string callers_text(const Annotated& from, FrameKey key, const std::stop_token& stop) {
  const LineView view = from.line_view(from.view, stop);
  const CostText text(summarize(view.analysis), from.view);
  const std::vector<CallEnd> callers = callers_of(view, key);
  if (callers.empty()) return "This function has no callers in the profile.";
  std::string message = "Called from:";
  for (const CallEnd& caller : std::span(callers).first(std::min(callers.size(), kMostCalls))) {
    message += fmt::format("\n{}  {}", printable(text.both(caller.cost)), printable(caller.name));
    if (const auto found = from.sources.locate(caller.place, stop)) {
      message += fmt::format("  {}:{}", printable(found->file.string()), found->line);
    }
  }
  return message;
}

}  // namespace emberline
