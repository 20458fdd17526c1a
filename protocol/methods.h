#pragma once
#include <boost/mp11/algorithm.hpp>

#include "protocol/annotation_methods.h"
#include "protocol/export_methods.h"
#include "protocol/lifecycle.h"
#include "protocol/lsp.h"
#include "protocol/native_methods.h"
#include "protocol/profile_methods.h"
#include "protocol/pyroscope_methods.h"
#include "protocol/record_methods.h"
#include "protocol/report_methods.h"
#include "protocol/source_methods.h"
#include "protocol/summary_methods.h"
#include "protocol/time_methods.h"
#include "protocol/view_methods.h"

namespace emberline {

/// The methods that protocol.ts and docs/protocol.md must cover. LSP's standard methods for
/// documents and the lifecycle are not listed.
using AllMethods =
    boost::mp11::mp_append<BaseMethods, ProfileMethods, ViewMethods, ReportMethods, TimeMethods,
                           SourceMethods, AnnotationMethods, ExportMethods, DaemonMethods,
                           NativeMethods, RecordMethods, SummaryMethods, PyroscopeMethods>;

}  // namespace emberline
