#pragma once
#include <string>

#include "core/reports/changes.h"
#include "core/reports/code/gate.h"
#include "core/reports/code/overview.h"
#include "protocol/report_methods.h"

// The methods that draw conclusions: where the cost is, and what changed. Their structs are
// documented in core/reports.
namespace emberline {

EMBERLINE_STRUCT(FunctionChange, (Change), (key, name, with_callees))
EMBERLINE_STRUCT(Changes, (Summary), (finding, granularity, grew, shrank, unsure))
EMBERLINE_REQUEST(ChangesMethod, "view/changes", Query, Reply<Changes>);

EMBERLINE_STRUCT(Culprit, (FunctionChange), (spot))
EMBERLINE_STRUCT(Findings, (Summary), (finding, grew, shrank, unsure))
EMBERLINE_STRUCT(HotSpot, (Spot, Costs), (with_libraries))
EMBERLINE_STRUCT(Overview, (Summary),
                 (title, description, selected, idle, garbage_collection, lines, functions,
                  function_count, path, path_length, changes))

struct OverviewOptions {
  /// The most lines, and the most functions.
  std::uint32_t limit = 10;
};
EMBERLINE_OPTIONS(OverviewOptions, (), (limit))
struct OverviewParams : Query, Selection, OverviewOptions {};
EMBERLINE_STRUCT(OverviewParams, (Query, Selection, OverviewOptions), ())
struct WrittenOverview : Overview {
  /// The same in words and tables, for a chat or a bug report.
  std::string markdown;
};
EMBERLINE_STRUCT(WrittenOverview, (Overview), (markdown))
EMBERLINE_REQUEST(OverviewMethod, "view/summary", OverviewParams, Reply<WrittenOverview>);

// No method gives these, but `emberline check` does.
EMBERLINE_STRUCT(CheckedBudget, (), (function, limit, exceeded, found))
EMBERLINE_STRUCT(Checked, (Findings), (regressed, budgets))

using SummaryMethods = MethodList<ChangesMethod, OverviewMethod>;

}  // namespace emberline
