#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

bool is_jlprof(std::string_view head);
/// Reads a `.jlprof` file from FlameGraphs.jl, which holds either samples or a call tree. Samples
/// of sleeping threads are dropped, with a warning.
void read_jlprof(ReadContext& context);

bool is_julia_tree(std::string_view head);
/// Reads the text of the call tree that Julia's `Profile.print` prints.
void read_julia_tree(ReadContext& context);

}  // namespace emberline
