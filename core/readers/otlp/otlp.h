#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

/// Whether `head` starts like OpenTelemetry's protobuf: one message, or several that each follow
/// their length, as the collector writes them. Its JSON is one of the formats of json/format.h.
bool is_otlp(std::string_view head);

/// Reads the profiles of OTLP 1.10 and later. It throws for an older layout, and for another
/// signal.
void read_otlp(ReadContext& context);

}  // namespace emberline
