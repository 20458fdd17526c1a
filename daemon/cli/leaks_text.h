#pragma once
#include "core/reports/code/leaks.h"
#include "daemon/cli/page.h"

namespace emberline {

/// Prints a table for each trend, with a small chart of each line's memory.
void print_leaks(Page& page, const Leaks& leaks);

}  // namespace emberline
