#include "daemon/handlers/queries.h"
#include "protocol/view_methods.h"

namespace emberline {

void bind_view_methods(Services& services) {
  services.query<TopMethod>(top);
  services.query<FlameMethod>(flame);
  services.query<BoxMethod>(box_details);
  services.query<ChildrenMethod>([](const Analysis& analysis, const ChildrenParams& params) {
    return children(analysis, params, params);
  });
  services.query<HotPathMethod>(hot_path);
  services.query<SearchMethod>(find_matches);
}

}  // namespace emberline
