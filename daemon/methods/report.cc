#include "daemon/methods/methods.h"
#include "daemon/methods/queries.h"
#include "protocol/report_methods.h"

namespace emberline {

void bind_report_methods(State& state) {
  bind_view_query<GraphMethod>(state, graph);
  bind_view_query<TreeMethod>(state, tree);
  bind_view_query<PeekMethod>(state, [](const Analysis& analysis, const PatternParams& params) {
    return peek(analysis, params.pattern);
  });
  bind_view_query<TagsMethod>(state, tags);
  bind_view_query<TracesMethod>(state, traces);
  bind_view_query<RawMethod>(state, raw);
  bind_view_query<IdleMethod>(
      state, [](const Analysis& analysis, const Query&) { return idle_time(analysis); },
      with_idle_time);
  bind_source_query<LeaksMethod>(
      state, [](const Snapshot& from, const LeakParams& params, const std::stop_token& stop) {
        CurrentCode code = from.code(stop);
        return find_leaks(from.analyze(over_whole_run(params.view), stop), code, params,
                          params.view.time_range);
      });
}

}  // namespace emberline
