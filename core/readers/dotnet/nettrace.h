#pragma once
#include <string_view>

#include "core/readers/reader.h"

namespace emberline {

bool is_nettrace(std::string_view head);

/// Reads the samples and allocations of a .NET trace, in versions 4 to 6 of the format. Lines come
/// from the portable PDBs that `find_pdbs` finds. A trace that is cut short keeps its samples, and
/// the names of the methods that it has described so far.
void read_nettrace(ReadContext& context);

}  // namespace emberline
