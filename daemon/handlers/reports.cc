#include "daemon/handlers/queries.h"
#include "protocol/report_methods.h"

namespace emberline {

void bind_report_methods(Services& services) {
  services.query<GraphMethod>(graph);
  services.query<TreeMethod>(tree);
  services.query<PeekMethod>([](const Analysis& analysis, const PatternParams& params) {
    return peek(analysis, params.pattern);
  });
  services.query<TagsMethod>(tags);
  services.query<TracesMethod>(traces);
  services.query<RawMethod>(raw);
}

}  // namespace emberline
