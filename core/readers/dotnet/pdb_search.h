#pragma once
#include <map>
#include <set>

#include "core/native/portable_pdb.h"
#include "core/readers/dotnet/code_map.h"

namespace emberline::dotnet {

/// Whether the assembly is a part of .NET. Those come without their PDBs, which are therefore not
/// worth a walk of the workspace or a warning.
bool is_framework(const Module* assembly);

/// Finds the PDB of each assembly, as a file of its own or embedded in the assembly, and warns of
/// those that are of another build. It looks among the binaries that the user named, at the
/// recorded paths, beside the trace, and last in the workspace. Only a PDB with the recorded id is
/// returned.
std::map<const Module*, native::PortablePdb> find_pdbs(const std::vector<const Module*>& assemblies,
                                                       ReadContext& context);

}  // namespace emberline::dotnet
