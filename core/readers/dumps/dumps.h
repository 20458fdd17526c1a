#pragma once
#include <string_view>

#include "core/readers/reader.h"

// Text in which a tool has printed stacks with one frame on each line, leaf first.
namespace emberline {

/// The maps that bpftrace prints. Its JSON is one of the formats of json/format.h.
bool is_bpftrace(std::string_view head);
void read_bpftrace(ReadContext& context);

/// The aggregations that DTrace prints.
bool is_dtrace(std::string_view head);
void read_dtrace(ReadContext& context);

/// One or more thread dumps of a JVM, from `jstack`, `jcmd Thread.print` or `kill -3`.
bool is_thread_dump(std::string_view head);
void read_thread_dump(ReadContext& context);

}  // namespace emberline
