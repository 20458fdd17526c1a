#include "daemon/editor/inline_costs.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/text_file.h"
#include "daemon/editor/annotations.h"
#include "daemon/editor/display_text.h"

namespace emberline {

std::vector<InlayHint> inlay_hints(const ShownProfile& from, const InlayHintParams& params,
                                   const std::stop_token& stop) {
  const auto file = annotated_file(from, params, stop);
  if (!file) return {};
  const std::vector<std::string_view> lines = split_lines(*file->text);
  std::vector<InlayHint> hints;
  for (const Cell& cell : annotate(from, from.lines_in_context(from.view, stop), *file).cells) {
    const auto line = static_cast<std::uint32_t>(cell.line - 1);
    if (line < params.range.start.line || line > params.range.end.line) continue;
    // At the end of the line a hint cannot disturb the indentation.
    hints.push_back(
        {{line, utf16_length(lines[line])}, cell.text + (cell.stale ? " (edited)" : "")});
  }
  return hints;
}

std::vector<CodeLens> code_lenses(const ShownProfile& from, const DocumentParams& params,
                                  const std::stop_token& stop) {
  const auto file = from.settings.code_lens ? annotated_file(from, params, stop) : std::nullopt;
  if (!file) return {};
  const LineView view = from.lines_in_context(from.view, stop);
  const CostText text(summarize(view.analysis), from.view);
  const std::vector<FunctionCost> functions = FileReport(view, *file).functions();
  std::vector<CodeLens> lenses;
  for (const FunctionCost& function : functions) {
    if (text.is_under(function.total, from.settings.threshold)) continue;
    std::string title =
        fmt::format("{} total · {} self", text.both(function.total), text.both(function.self));
    if (std::ranges::equal_range(functions, function.line, {}, &FunctionCost::line).size() > 1) {
      constexpr std::size_t kLongestName = 30;
      title.insert(0, brief_name(function.name, kLongestName) + ": ");
    }
    // VS Code draws `$(name)` as an icon.
    for (std::size_t at = 0; (at = title.find("$(", at)) != std::string::npos;)
      title.insert(++at, " ");
    const Position start{static_cast<std::uint32_t>(function.line - 1), 0};
    const CallersTarget target{from.opened().profile, std::to_string(function.key)};
    lenses.push_back({{start, start},
                      {{std::string(kShowCallers), std::vector<Json>(1, to_json(target))}, title}});
  }
  return lenses;
}

std::string callers_text(const ShownProfile& from, FrameKey key, const std::stop_token& stop) {
  const LineView view = from.lines_in_context(from.view, stop);
  const CostText text(summarize(view.analysis), from.view);
  const std::vector<CallEnd> callers = callers_of(view, key);
  if (callers.empty()) return "This function has no callers in the profile.";
  std::string message = "Called from:";
  for (const CallEnd& caller :
       std::span(callers).first(std::min(callers.size(), kMostCallsListed))) {
    message += fmt::format("\n{}  {}", printable(text.both(caller.cost)), printable(caller.name));
    if (const auto found = from.locate(caller.place, stop)) {
      message += fmt::format("  {}:{}", printable(found->file.string()), found->line);
    }
  }
  return message;
}

}  // namespace emberline
