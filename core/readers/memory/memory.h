#pragma once
#include <string_view>

#include "core/readers/reader.h"

// The readers of heap profilers' own formats. DHAT's is JSON, so it is in json/format.h.
namespace emberline {

bool is_heaptrack(std::string_view head);
void read_heaptrack(ReadContext& context);

bool is_jemalloc(std::string_view head);
void read_jemalloc(ReadContext& context);

bool is_massif(std::string_view head);
void read_massif(ReadContext& context);

bool is_tracemalloc(std::string_view head);
void read_tracemalloc(ReadContext& context);

}  // namespace emberline
