#include "core/readers/graph/callgrind_dialects.h"

#include <algorithm>
#include <string>

namespace emberline::callgrind {
namespace {

/// The first dialect whose signature fits is used.
constexpr std::array kDialects{
    Dialect{.signature = "creator: callgrind-",
            .writer = "Callgrind",
            .has_signatures = true,
            .closing_key = "totals"},
    Dialect{.signature = "creator: xtree-",
            .writer = "Valgrind xtree",
            .has_signatures = true,
            .no_file = "UnknownFile???",
            .closing_key = "totals"},
    Dialect{.signature = "desc: I1 cache:",
            .writer = "Cachegrind",
            .has_signatures = true,
            .closing_key = "summary"},
    // From version 3 on, the names of the events hold their units.
    Dialect{.signature = "creator: xdebug 2.",
            .writer = "Xdebug",
            .line_quality = LineQuality::function_start,
            .no_file = "php:internal",
            .closing_key = "summary",
            .separator = "==== NEW PROFILING FILE",
            .units = {{{"Time", "us"}, {"Memory", "bytes"}}}},
    Dialect{.signature = "creator: xdebug",
            .writer = "Xdebug",
            .line_quality = LineQuality::function_start,
            .no_file = "php:internal",
            .closing_key = "summary",
            .separator = "==== NEW PROFILING FILE"},
    Dialect{.signature = "creator: yappi",
            .writer = "yappi",
            .line_quality = LineQuality::function_start,
            .has_call_lines = false,
            .has_places_in_names = true,
            .units = {{{"Ticks", "us"}}}},
    Dialect{.signature = "event: ns : Nanoseconds",
            .writer = "pyprof2calltree",
            .line_quality = LineQuality::function_start,
            .has_call_lines = false,
            .no_file = "~"},
    Dialect{.signature = "creator: stackprof",
            .writer = "stackprof",
            .line_quality = LineQuality::self_only,
            .has_call_lines = false},
    Dialect{.signature = "events: wall_time",
            .writer = "ruby-prof",
            .line_quality = LineQuality::function_start,
            .units = {{{"wall_time", "us"}}}},
    // The unit of this event depends on the system that ran the program.
    Dialect{.signature = "events: process_time",
            .writer = "ruby-prof",
            .line_quality = LineQuality::function_start},
    Dialect{.signature = "creator: Emberline", .writer = "Emberline", .closing_key = "totals"},
};

}  // namespace

const Dialect* find_dialect(std::string_view key, std::string_view value) {
  const std::string line = std::string(key).append(": ").append(value);
  const auto* const found = std::ranges::find_if(kDialects, [&](const Dialect& dialect) {
    // Anyone may name an event, so only the whole of such a line is evidence.
    return key.starts_with("event") ? line == dialect.signature
                                    : line.starts_with(dialect.signature);
  });
  return found == kDialects.end() ? nullptr : found;
}

}  // namespace emberline::callgrind
