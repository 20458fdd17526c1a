#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/uri.h"
#include "core/reports/code/source_text.h"
#include "daemon/methods/methods.h"
#include "daemon/methods/queries.h"
#include "protocol/report_methods.h"

namespace emberline {
namespace {

LineCosts current_line_costs(const Snapshot& from, const LineCostsParams& params,
                             const std::stop_token& stop) {
  const LineView view =
      from.line_view(params.view, params.context, stop, params.align_runs.value_or(false));
  const auto file = from.track(uri_to_path(params.uri), stop);
  if (!file) return {summarize(view.analysis)};
  return {summarize(view.analysis), FileReport(view, *file).lines(), file->version};
}

std::vector<std::string> candidate_uris(const Resolution& resolution) {
  std::vector<std::string> uris;
  uris.reserve(resolution.candidates.size());
  for (const auto& candidate : resolution.candidates) uris.push_back(path_to_uri(candidate));
  return uris;
}

Located locate(const Snapshot& from, const LocateParams& params, const std::stop_token& stop) {
  const Analysis analysis = from.analyze(params.view, stop);
  const SourceLine hottest = hottest_line(analysis, params);
  if (hottest.file == StringId::empty) {
    return {.reason = "The profile does not say which file this frame is in."};
  }
  const std::string recorded(analysis.symbols().strings[hottest.file]);
  if (const auto found = from.locate(hottest, stop)) {
    return {.uri = path_to_uri(found->file), .line = found->line, .recorded = recorded};
  }
  if (parse_path(recorded).parts.empty()) {
    return {.reason =
                fmt::format("This frame is in {}, which is not a file.", printable(recorded))};
  }
  Located missing{.line = hottest.line,
                  .recorded = recorded,
                  .candidates = candidate_uris(from.files(stop).resolution(hottest.file))};
  const std::size_t count = missing.candidates.size();
  missing.reason = printable(recorded) +
                   (count == 0   ? " was not found in the workspace."
                    : count == 1 ? " was not found. A file of that name seems to be another one."
                                 : fmt::format(" could be any of {} files.", count));
  return missing;
}

OwnFileList own_files(const Snapshot& from, const ProfileParams& /*params*/,
                      const std::stop_token& stop) {
  OwnFileList own;
  for (const StringId id : from.files(stop).own_files()) {
    own.files.emplace_back(from.profile().symbols.strings[id]);
  }
  return own;
}

MissingFiles missing_files(const Snapshot& from, const ProfileParams& /*params*/,
                           const std::stop_token& stop) {
  MissingFiles missing;
  for (const auto& [id, resolution] : from.files(stop).resolutions()) {
    const std::string_view recorded = from.profile().symbols.strings[id];
    if (!resolution.file.empty() || parse_path(recorded).parts.empty()) continue;
    missing.files.push_back({std::string(recorded), candidate_uris(resolution)});
  }
  std::ranges::sort(missing.files, {}, &MissingFile::recorded);
  return missing;
}

Listing list(const Snapshot& from, const PatternParams& params, const std::stop_token& stop) {
  return listing(from.analyze(params.view, stop), params.pattern, source_reader(from.files(stop)));
}

}  // namespace

void bind_source_methods(State& state) {
  bind_source_query<LineCostsMethod>(state, current_line_costs);
  bind_source_query<LocateMethod>(state, locate);
  bind_source_query<OwnFilesMethod>(state, own_files);
  bind_source_query<MissingFilesMethod>(state, missing_files);
  bind_source_query<ListMethod>(state, list);
  state.server.router().request<InferMappingMethod>([&](const InferMappingParams& params) {
    return infer_mapping(params.recorded, uri_to_path(params.uri), state.workspace.folders());
  });
}

}  // namespace emberline
