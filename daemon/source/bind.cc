#include "daemon/source/bind.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/source/uri.h"
#include "daemon/lsp/editor.h"
#include "daemon/source/annotations.h"
#include "daemon/source/reload.h"
#include "daemon/source_text.h"
#include "protocol/report_methods.h"

namespace emberline {
namespace {

LineCosts current_line_costs(const Sources& from, const LineCostsParams& params,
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

Located locate(const Sources& from, const LocateParams& params, const std::stop_token& stop) {
  const Analysis analysis = from.views.analyze(params.view, stop);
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

OwnFileList own_files(const Sources& from, const ProfileParams& /*params*/,
                      const std::stop_token& stop) {
  OwnFileList own;
  for (const StringId id : from.files(stop).own_files()) {
    own.files.emplace_back(from.profile().symbols.strings[id]);
  }
  return own;
}

MissingFiles missing_files(const Sources& from, const ProfileParams& /*params*/,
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

Listing list(const Sources& from, const PatternParams& params, const std::stop_token& stop) {
  return listing(from.views.analyze(params.view, stop), params.pattern,
                 source_reader(from.files(stop)));
}

/// Each gets a thread of its own, because it may have to wait for the search.
template <class Method, class Report>
void bind_query(Workspace& workspace, Report report) {
  workspace.services().server.router().request<Method>(
      Lane::load, [&workspace, report](const typename Method::Params& params) {
        return [report, params,
                from = workspace.sources(params.profile)](const std::stop_token& stop) {
          return typename Method::Result{report(from, params, stop),
                                         {from.views.profile().opened.revision}};
        };
      });
}

}  // namespace

Workspace& bind_source_methods(Services& services) {
  const auto workspace = std::make_shared<Workspace>(services);
  bind_query<LineCostsMethod>(*workspace, current_line_costs);
  bind_query<LocateMethod>(*workspace, locate);
  bind_query<OwnFilesMethod>(*workspace, own_files);
  bind_query<MissingFilesMethod>(*workspace, missing_files);
  bind_query<ListMethod>(*workspace, list);
  // This handler owns the workspace, which therefore lives as long as all the others.
  services.server.router().request<InferMappingMethod>(
      [workspace](const InferMappingParams& params) {
        return infer_mapping(params.recorded, uri_to_path(params.uri), workspace->folders());
      });
  bind_annotation_methods(*workspace);
  bind_editor_methods(*workspace);
  reload_changed_profiles(services);
  return *workspace;
}

}  // namespace emberline
