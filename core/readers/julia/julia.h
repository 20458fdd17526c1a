#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

bool is_jlprof(std::string_view head);
/// Reads what FlameGraphs.jl saves: samples with a table of frames, or a tree. Samples of sleeping
/// threads are dropped, with a note.
void read_jlprof(ReadContext& context);

bool is_julia_tree(std::string_view head);
/// Reads the tree that `Profile.print` prints.
void read_julia_tree(ReadContext& context);

}  // namespace emberline
