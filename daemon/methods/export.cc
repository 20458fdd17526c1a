#include "daemon/operations/export.h"

#include "core/base/error.h"
#include "core/io/uri.h"
#include "daemon/methods/methods.h"
#include "daemon/operations/output.h"

namespace emberline {
namespace {

ExportRequest export_request(const State& state, const ExportParams& params) {
  ExportRequest request{.format = params.format,
                        .options = params,
                        .output = uri_to_path(params.output),
                        .inputs = state.profiles.get(params.profile)->inputs.request.inputs(),
                        .folders = state.workspace.folders(),
                        .paths = state.workspace.settings()};
  // Standard output carries the protocol, and a pipe could block for ever.
  std::error_code ignored;
  if (is_standard_output(request.output) || std::filesystem::is_other(request.output, ignored)) {
    throw bad_field("output", "an export must be written to a regular file");
  }
  // The inputs of the other open profiles must not be overwritten either.
  for (const auto& [id, profile] : state.profiles.all()) {
    if (id == params.profile) continue;
    std::ranges::copy(profile->inputs.request.inputs(), std::back_inserter(request.inputs));
  }
  return request;
}

}  // namespace

void bind_export_methods(State& state) {
  state.server.router().request<ExportMethod>([&](const ExportParams& params) {
    return Work{Lane::background,
                [request = export_request(state, params), view = params.view,
                 from = state.workspace.snapshot(params.profile)](const std::stop_token& stop) {
                  ExportRequest complete = request;
                  std::optional<CurrentCode> code;
                  if (request.format == ExportFormat::weblist)
                    complete.code = &code.emplace(from.recorded(stop),
                                                  from.code_options({.scans_again = true}), stop);
                  export_view(from.analyze(view, stop), complete);
                  return Nothing{};
                }};
  });
}

}  // namespace emberline
