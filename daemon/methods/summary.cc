#include "daemon/methods/summary.h"

#include "core/base/limits.h"
#include "daemon/methods/methods.h"
#include "daemon/methods/queries.h"
#include "protocol/summary_methods.h"

namespace emberline {

BriefContext brief_context(const Snapshot& from, const Analysis& analysis,
                           const std::vector<std::filesystem::path>& workspace) {
  return {analysis,
          {workspace, from.revision->inputs.request.paths, Toolchains::installed()},
          from.opened().warnings};
}

void bind_summary_methods(State& state) {
  bind_source_query<ChangesMethod>(
      state, [](const Snapshot& from, const Query& params, const std::stop_token& stop) {
        return find_changes(from.analyze(params.view, stop), from.recorded(stop).own_files(stop));
      });
  bind_source_query<OverviewMethod>(state, [](const Snapshot& from, const OverviewParams& params,
                                              const std::stop_token& stop) {
    const Analysis analysis = from.analyze(params.view, stop);
    CurrentCode code = from.code(stop, {.scans_again = true});
    WrittenOverview result{overview(analysis, params, code, std::min(params.limit, kLongestPage))};
    result.markdown =
        overview_brief(brief_context(from, analysis, code.recorded().folders()), result).markdown();
    return result;
  });
}

}  // namespace emberline
