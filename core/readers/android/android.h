#pragma once
#include <string_view>

#include "core/readers/reader.h"

// The two kinds of `.trace` file that Android Studio saves.
namespace emberline {

/// The output of `simpleperf report-sample --protobuf`.
bool is_simpleperf(std::string_view head);
void read_simpleperf(ReadContext& context);

/// A method trace of the Android runtime, in its plain or its streaming layout.
bool is_art_trace(std::string_view head);
void read_art_trace(ReadContext& context);

}  // namespace emberline
