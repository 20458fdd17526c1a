#include "daemon/serve.h"

#include <cstdlib>

#include "daemon/export/bind.h"
#include "daemon/handlers/profiles.h"
#include "daemon/handlers/queries.h"
#include "daemon/native/disassembly.h"
#include "daemon/source/bind.h"

namespace emberline {

void serve(const Limits& limits, std::size_t cache_budget) {
  Services services{.limits = limits};
  services.profiles.cache().set_budget(cache_budget);
  Workspace& workspace = bind_source_methods(services);
  bind_export_methods(workspace);
  bind_native_methods(workspace);
  bind_profile_methods(services);
  bind_view_methods(services);
  bind_report_methods(services);
  bind_time_methods(services);
  std::_Exit(services.server.run());
}

}  // namespace emberline
