#pragma once
#include <cstdint>
#include <map>
#include <string_view>

#include "core/history/evidence.h"
#include "core/history/outline.h"
#include "core/history/source_version.h"

// `perf script` gives a file for each line but none for a function, and it prints an inlined line
// under the name of the function that it was inlined into. The reader can therefore only guess a
// function's file, and all of its lines may lie in headers. The source code tells better.
namespace emberline {

/// The line that declares a function of this name and owner, or 0 unless there is exactly one.
std::int32_t find_declaration_by_name(const SpelledName& name, const Outline& outline,
                                      std::string_view path);

/// For each function that exactly one of the `texts` declares, the recorded path of that text. A
/// text counts only for functions of a binary that has some of its lines.
std::map<FunctionId, StringId> find_declaring_files(const Symbols& symbols,
                                                    const std::map<StringId, SharedText>& texts);

}  // namespace emberline
