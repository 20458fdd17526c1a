#include "daemon/methods/methods.h"
#include "daemon/methods/queries.h"
#include "protocol/time_methods.h"

namespace emberline {

void bind_time_methods(State& state) {
  bind_view_query<TimelineMethod>(state, timeline, untimed);
  bind_view_query<ChartMethod>(
      state,
      [](const Analysis& analysis, const ChartParams& params) {
        return chart(analysis, params, params);
      },
      untimed);
  bind_view_query<ChartBoxMethod>(
      state,
      [](const Analysis& analysis, const ChartBoxParams& params) {
        return chart_box(analysis, params, params.at);
      },
      untimed);
  bind_view_query<ChartSearchMethod>(
      state,
      [](const Analysis& analysis, const ChartSearchParams& params) {
        return chart_matches(analysis, params, params.search, params.range);
      },
      untimed);
}

}  // namespace emberline
