#pragma once
#include "daemon/cli/report.h"
#include "daemon/operations/open.h"

// The commands `summary` and `check`.
namespace emberline {

/// Throws unless every input of a check holds a whole run. A run that crashed, or a file that was
/// cut short, would look like a faster program.
void require_whole_runs(const LoadedInputs& opened);

void write_summary(const ReportJob& job, Output& out);
/// Returns whether there is a regression.
bool write_check(const ReportJob& job, Output& out);

}  // namespace emberline
