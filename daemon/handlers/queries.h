#pragma once
#include "daemon/services.h"

namespace emberline {

/// The table, the flame graph and the call tree.
void bind_view_methods(Services& services);
/// pprof's reports.
void bind_report_methods(Services& services);
/// The timeline and the flame chart.
void bind_time_methods(Services& services);

}  // namespace emberline
