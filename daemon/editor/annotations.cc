#include "daemon/editor/annotations.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/io/uri.h"
#include "core/reports/code/calls.h"
#include "core/reports/code/file_report.h"
#include "core/reports/code/lines.h"
#include "core/reports/code/suspect_moves.h"
#include "core/reports/rows.h"

namespace emberline {
namespace {

/// Without these, a function's lines would not add up to its cost.
std::vector<Cell> removed_cells(const ShownProfile& from, const LineView& view,
                                const PlacedFile& file, const std::vector<LineCost>& removed) {
  std::vector<CurrentLineCost> lines;
  lines.reserve(removed.size());
  for (const LineCost& line : removed) lines.push_back({line});
  std::vector<Cell> cells =
      cells_of(lines, CostText(summarize(view.analysis), from.view), from.settings, view.in_view());
  // The lines that the baseline's own text lacks are those that were added later.
  const bool is_baseline = file.as_recorded == Run::baseline;
  for (Cell& cell : cells)
    cell.text += is_baseline ? " in lines added above" : " in lines removed above";
  return cells;
}

}  // namespace

FileAnnotations annotate(const ShownProfile& from, const LineView& view, const PlacedFile& file) {
  VersionNotes about = from.versions_of(view, file);
  FileAnnotations result{.warnings = std::move(about.warnings),
                         .notes = std::move(about.notes),
                         .versions = std::move(about.versions),
                         .status = std::move(about.status)};
  if (view.quality() == LineQuality::function_start) {
    result.notes.emplace_back("This profile has costs for whole functions, not for lines.");
    return result;
  }
  const FileLines costs = line_costs(view, file);
  result.profiled = std::ranges::any_of(file.frames, [](const auto& frames) {
    return std::ranges::any_of(frames, [](const auto& entry) { return entry.second.is_on_line(); });
  });
  result.cells = cells_of(costs.lines, CostText(summarize(view.analysis), from.view), from.settings,
                          view.in_view());
  result.removed = removed_cells(from, view, file, costs.removed);
  if (result.warnings.empty() && std::ranges::any_of(costs.lines, &CurrentLineCost::uncertain)) {
    result.warnings.emplace_back(kMayHaveMoved);
    result.status = "lines may be off";
  }
  if (view.quality() == LineQuality::self_only) {
    result.notes.emplace_back("This profile knows only the self cost of lines.");
  }
  if (const std::string& caveat = view.analysis.profile().metadata.line_caveat; !caveat.empty())
    result.notes.push_back(caveat);
  return result;
}

FileAnnotations file_annotations(const ShownProfile& from, const FileParams& params,
                                 const std::stop_token& stop) {
  CurrentCode code = from.code(stop);
  const PlacedFile* const file = from.file_at(code, params.uri);
  if (file == nullptr) {
    const std::filesystem::path path = uri_to_path(params.uri);
    if (stamp_of(path).value_or(FileStamp{}).size <= kLargestSource ||
        code.recorded().files().recorded_paths(path).empty())
      return {};
    FileAnnotations too_large{
        .warnings = {"This file has samples, but it is over 32 MiB, so its lines cannot be "
                     "followed. The table of lines has their costs."},
        .status = "file too large"};
    too_large.profiled = true;
    return too_large;
  }
  FileAnnotations result = annotate(from, from.lines_in_context(from.view, stop), *file);
  result.version = from.document_version(params.uri);
  return result;
}

HotLines hottest_lines(const LineView& view, CurrentCode& code, std::size_t limit) {
  constexpr std::size_t kLongestCode = 200;
  const CostText text(summarize(view.analysis), view.analysis.view());
  const std::string on_no_line = view.quality() == LineQuality::function_start
                                     ? "whole function: "
                                     : "this function's calls into libraries: ";
  HotLines hot;
  for (const RankedLine& ranked : rank_lines(view, code, limit)) {
    const std::string_view line = split_lines(*ranked.file->text).at(ranked.line - 1);
    hot.lines.push_back({ranked, path_to_uri(ranked.file->path), ranked.function,
                         std::string(trim(line).substr(0, kLongestCode)),
                         (ranked.whole_function ? on_no_line : "") +
                             std::string(ranked.uncertain ? "≈ " : "") +
                             text.self_and_total(ranked),
                         ranked.with_libraries, ranked.whole_function});
  }
  return hot;
}

HotLines hot_lines(const ShownProfile& from, const HotLinesParams& params,
                   const std::stop_token& stop) {
  const LineView view = from.lines_in_context(from.view, stop);
  CurrentCode code = from.code(stop, {.scans_again = true});
  return hottest_lines(view, code, params.limit);
}

CallPath call_path(const ShownProfile& from, const LineParams& params,
                   const std::stop_token& stop) {
  CurrentCode code = from.code(stop);
  const PlacedFile* const file = from.file_at(code, params.uri);
  if (file == nullptr) return {};
  CallPath found{call_path_to(from.lines_in_context(from.view, stop), *file, params.line)};
  if (!found.path.empty()) return found;
  return {call_path_to({from.analyze(from.view, stop), {}}, *file, params.line)};
}

}  // namespace emberline
