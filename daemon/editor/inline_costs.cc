#include "daemon/editor/inline_costs.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/reports/change_text.h"
#include "core/reports/code/file_report.h"
#include "core/reports/code/lines.h"
#include "core/reports/rows.h"
#include "daemon/editor/annotations.h"
#include "daemon/editor/display_text.h"

namespace emberline {
namespace {

/// Text without colours must say what grey would.
std::string doubt_of(std::optional<Verdict> verdict) {
  return verdict.value_or(Verdict::changed) == Verdict::changed
             ? ""
             : fmt::format(" · {}", verdict_text(*verdict));
}

}  // namespace

std::vector<InlayHint> inlay_hints(const ShownProfile& from, const InlayHintParams& params,
                                   const std::stop_token& stop) {
  if (!from.settings.enabled) return {};
  CurrentCode code = from.code(stop);
  const PlacedFile* const file = from.file_at(code, params.text_document.uri);
  if (file == nullptr) return {};
  const std::vector<std::string_view> lines = split_lines(*file->text);
  std::vector<InlayHint> hints;
  const LineView view = from.lines_in_context(from.view, stop);
  FileAnnotations annotations = annotate(from, view, *file);
  // A hint has no mark between lines, so only a comparison, where it matters most, gets these.
  if (view.analysis.weights().has_before())
    std::ranges::move(annotations.removed, std::back_inserter(annotations.cells));
  std::ranges::stable_sort(annotations.cells, {}, &Cell::line);
  for (const Cell& cell : annotations.cells) {
    const auto line = static_cast<std::uint32_t>(cell.line - 1);
    if (line < params.range.start.line || line > params.range.end.line) continue;
    // At the end of the line a hint cannot disturb the indentation.
    hints.push_back({{line, utf16_length(lines[line])},
                     cell.text +
                         (cell.stale   ? " (edited)"
                          : cell.added ? " (added)"
                                       : "") +
                         doubt_of(cell.verdict)});
  }
  return hints;
}

std::vector<CodeLens> code_lenses(const ShownProfile& from, const DocumentParams& params,
                                  const std::stop_token& stop) {
  if (!from.settings.enabled || !from.settings.code_lens) return {};
  CurrentCode code = from.code(stop);
  const PlacedFile* const file = from.file_at(code, params.text_document.uri);
  if (file == nullptr) return {};
  const LineView view = from.lines_in_context(from.view, stop);
  const CostText text(summarize(view.analysis), from.view);
  std::vector<CodeLens> lenses;
  for (const FunctionCost& function : function_costs(view, *file)) {
    if (!function.is_declared ||
        text.is_under(function.total + function.inlined, from.settings.threshold))
      continue;
    constexpr std::size_t kLongestName = 30;
    std::string title =
        fmt::format("{}: {} total · {} self", brief_name(function.name, kLongestName),
                    text.both(function.total), text.both(function.self));
    if (function.judged) title += doubt_of(function.judged->total.verdict);
    if (function.inlined != 0)
      title += fmt::format(" · {} more where it was inlined", text.both(function.inlined));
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
  CurrentCode code = from.code(stop);
  std::string message = "Called from:";
  for (const CallEnd& caller :
       std::span(callers).first(std::min(callers.size(), kMostCallsListed))) {
    message += fmt::format("\n{}  {}", printable(text.both(caller.cost)), printable(caller.name));
    if (const CodePlace found = place_of_frame(code, caller.run, caller.frame);
        found.file != nullptr) {
      message += "  " + printable(found.file->path.string());
      if (found.line != 0) message += fmt::format(":{}", found.line);
    }
  }
  return message;
}

}  // namespace emberline
