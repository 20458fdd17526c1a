#include "daemon/export/bind.h"

#include "core/base/error.h"
#include "core/source/uri.h"
#include "daemon/export/export.h"
#include "daemon/source/workspace.h"

namespace emberline {
namespace {

ExportRequest request_of(const Workspace& workspace, const ExportParams& params) {
  ExportRequest request{
      params.format,       params, uri_to_path(params.output), {}, workspace.folders(),
      workspace.settings()};
  // Standard output carries the protocol, and a pipe could block for ever.
  std::error_code ignored;
  if (request.output.empty() || request.output == "-" ||
      std::filesystem::is_other(request.output, ignored)) {
    throw bad_field("output", "it must name a regular file");
  }
  const ProfileStore& profiles = workspace.services().profiles;
  const auto protect = [&](const OpenProfile& profile) {
    for (const auto* side : {&profile.request.sources, &profile.request.base}) {
      request.inputs.insert(request.inputs.end(), side->begin(), side->end());
    }
  };
  protect(*profiles.get(params.profile));
  for (const auto& [id, profile] : profiles.all()) {
    if (id != params.profile) protect(*profile);
  }
  return request;
}

}  // namespace

void bind_export_methods(Workspace& workspace) {
  // An export can take seconds, which must not hold up a graph.
  workspace.services().server.router().request<ExportMethod>(
      Lane::load, [&workspace](const ExportParams& params) {
        return [request = request_of(workspace, params), view = params.view,
                from = workspace.sources(params.profile)](const std::stop_token& stop) {
          ExportRequest complete = request;
          if (request.format == ExportFormat::weblist) complete.files = &from.files(stop);
          export_view(from.views.analyze(view, stop), complete);
          return Nothing{};
        };
      });
}

}  // namespace emberline
