#include "daemon/serve.h"

#include <algorithm>
#include <cstdlib>

#include "daemon/export/bind.h"
#include "daemon/handlers/profiles.h"
#include "daemon/handlers/queries.h"
#include "daemon/native/disassembly.h"
#include "daemon/source/bind.h"

namespace emberline {
namespace {

/// What one view of a profile caches is about as large as the profile.
std::size_t table_bytes(const ProfileStore& profiles) {
  std::size_t sum = 0;
  for (const auto& [id, open] : profiles.all()) sum += open->analyzer.profile().bytes();
  return sum;
}

}  // namespace

void serve(const Limits& limits, std::size_t cache_budget) {
  Services services{.limits = limits};
  services.profiles.listen([&](ProfileId, const ProfilePtr&) {
    services.profiles.cache().set_budget(
        std::max(cache_budget, 2 * table_bytes(services.profiles)));
  });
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
