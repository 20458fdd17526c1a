#pragma once
#include <vector>

#include "core/readers/dotnet/code_map.h"

namespace emberline::dotnet {

/// Returns the location of each address, with its method's name and its line. It finds the PDBs
/// that those need, and sets the profile's caveat about lines.
std::vector<LocationId> locate_addresses(const std::vector<InProcess>& addresses,
                                         const CodeMap& code, ReadContext& context);

}  // namespace emberline::dotnet
