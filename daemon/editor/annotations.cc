#include "daemon/editor/annotations.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/io/uri.h"

namespace emberline {

FileAnnotations file_annotations(const ShownProfile& from, const FileParams& params,
                                 const std::stop_token& stop) {
  const auto file = from.track(uri_to_path(params.uri), stop);
  return file ? annotate(from, from.lines_in_context(from.view, stop), *file) : FileAnnotations{};
}

HotLines hot_lines(const ShownProfile& from, const HotLinesParams& params,
                   const std::stop_token& stop) {
  constexpr std::size_t kLongestCode = 200;
  const LineView view = from.lines_in_context(from.view, stop);
  const CostText text(summarize(view.analysis), from.view);
  const SourceFiles& files = from.files(stop);
  std::map<StringId, std::optional<TrackedFile>> tracked;
  HotLines hot;
  for (const RankedLine& ranked : rank_lines(view, files)) {
    if (hot.lines.size() >= params.limit) break;
    const Resolution& resolution = files.resolution(ranked.place.file);
    const auto [entry, is_new] = tracked.try_emplace(ranked.place.file);
    std::optional<TrackedFile>& file = entry->second;
    if (is_new) file = from.track(resolution.shown, stop);
    const std::int32_t line = file ? file->moves.current(ranked.place.line) : 0;
    if (line == 0) continue;
    const std::string_view code = split_lines(*file->text)[static_cast<std::size_t>(line - 1)];
    const bool whole_function = view.quality() == LineQuality::function_start;
    hot.lines.push_back({{ranked, line},
                         path_to_uri(resolution.shown),
                         ranked.function,
                         std::string(trim(code).substr(0, kLongestCode)),
                         (whole_function ? "whole function: " : "") + text.self_and_total(ranked)});
  }
  return hot;
}

CallPath call_path(const ShownProfile& from, const LineParams& params,
                   const std::stop_token& stop) {
  const auto file = from.track(uri_to_path(params.uri), stop);
  if (!file) return {};
  const LineView in_context = from.lines_in_context(from.view, stop);
  CallPath found{FileReport(in_context, *file).call_path(params.line)};
  if (!found.path.empty()) return found;
  const LineView anywhere = from.line_view(from.view, {}, stop);
  return {FileReport(anywhere, *file).call_path(params.line)};
}

std::optional<TrackedFile> annotated_file(const ShownProfile& from, const DocumentParams& params,
                                          const std::stop_token& stop) {
  if (!from.settings.enabled) return std::nullopt;
  return from.track(uri_to_path(params.text_document.uri), stop);
}

FileAnnotations annotate(const ShownProfile& from, const LineView& view, const TrackedFile& file) {
  const FileReport report(view, file);
  FileAnnotations result{.version = file.version};
  if (view.quality() == LineQuality::function_start) {
    result.notes.emplace_back("This profile has costs for whole functions, not for lines.");
  } else {
    const std::vector<CurrentLineCost> lines = report.lines();
    result.profiled = report.has_lines();
    result.cells = cells_of(lines, CostText(summarize(view.analysis), from.view), from.settings,
                            view.in_view());
    if (std::ranges::any_of(lines, &CurrentLineCost::uncertain)) {
      result.warnings.emplace_back(
          "The code seems to differ between the two runs: a loss and a gain marked ≈ may be one "
          "line that moved.");
    }
  }
  if (report.has_lines_past_end()) {
    result.warnings.emplace_back(
        "The profile has lines past the end of this file, so it was recorded from other code.");
  } else if (file.newer_than_profile) {
    result.warnings.emplace_back(
        "This file was changed after the profile was recorded, so costs may be on the wrong "
        "lines.");
  }
  if (report.has_shifted_lines()) {
    result.notes.emplace_back(
        "Functions moved between the two runs. The baseline's lines are moved along with them.");
  }
  if (file.moves.differs()) {
    result.notes.emplace_back(
        "This file was changed after the profile was opened. Costs have followed their lines.");
  }
  if (view.quality() == LineQuality::self_only) {
    result.notes.emplace_back("This profile knows only the self cost of lines.");
  }
  return result;
}

}  // namespace emberline
