#include "core/reports/selected.h"
#include "daemon/methods/methods.h"
#include "daemon/methods/queries.h"
#include "protocol/view_methods.h"

namespace emberline {

void bind_view_methods(State& state) {
  bind_view_query<TopMethod>(state, top);
  bind_view_query<FlameMethod>(state, flame);
  bind_view_query<BoxMethod>(state, box_details);
  bind_view_query<ChildrenMethod>(state,
                                  [](const Analysis& analysis, const ChildrenParams& params) {
                                    return children(analysis, params, params);
                                  });
  bind_view_query<HotPathMethod>(state, hot_path);
  bind_view_query<SearchMethod>(state, find_matches);
  bind_view_query<RowMethod>(state, [](const Analysis& analysis, const RowParams& params) {
    return FoundRow{exact_row(analysis, params.key)};
  });
}

}  // namespace emberline
