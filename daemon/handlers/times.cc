#include "daemon/handlers/queries.h"
#include "protocol/time_methods.h"

namespace emberline {

void bind_time_methods(Services& services) {
  services.query<TimelineMethod>(timeline, untimed);
  services.query<ChartMethod>(
      [](const Analysis& analysis, const ChartParams& params) {
        return chart(analysis, params, params);
      },
      untimed);
  services.query<ChartBoxMethod>(
      [](const Analysis& analysis, const ChartBoxParams& params) {
        return chart_box(analysis, params, params.at);
      },
      untimed);
  services.query<ChartSearchMethod>(
      [](const Analysis& analysis, const ChartSearchParams& params) {
        return chart_matches(analysis, params, params.search);
      },
      untimed);
}

}  // namespace emberline
