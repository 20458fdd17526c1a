#pragma once
#include "core/reports/code/disassembly.h"
#include "core/reports/code/listing.h"
#include "core/reports/info.h"
#include "core/reports/tags.h"
#include "daemon/cli/page.h"

// The text form of each of the command line's reports. Those that pprof also has follow its layout.
namespace emberline {

void print_top(Page& page, const CallTable& table);
/// Prints `tree` or `peek`. `shown` is the number of rows that trimming kept, which for `peek` can
/// be more than the table has.
void print_calls(Page& page, const CallTable& table, std::size_t shown);
void print_graph(Page& page, const Graph& graph);
void print_listing(Page& page, const Listing& listing);
void print_disassembly(Page& page, const Disassembly& disassembly);
void print_tags(Page& page, const Tags& tags);
void print_info(Printer& page, const Info& info);
/// These two fetch the samples from the page's analysis in batches, so that they never hold them
/// all.
void print_traces(Page& page);
void print_raw(Page& page, const Info& info);

}  // namespace emberline
