#pragma once
#include <map>
#include <string>
#include <vector>

#include "core/native/portable_pdb.h"
#include "core/readers/common/frames.h"
#include "core/readers/dotnet/code_map.h"

namespace emberline::dotnet {

/// Turns the addresses of a trace into frames with names and lines.
class Frames {
 public:
  /// Finds the PDBs that `addresses` need, and sets the profile's caveat about lines.
  Frames(const CodeMap& code, const std::vector<InProcess>& addresses, ReadContext& context);

  LocationId location_of(InProcess address);

 private:
  struct Method {
    std::string name;
    std::vector<native::PortablePdb::Point> points;
    /// The path of each document that the points name.
    std::map<std::uint32_t, StringId> files;
  };

  Method describe(const CodeMap::Found& found, const native::PortablePdb* pdb);
  MappingId mapping_of(const Module* module);

  const CodeMap& code_;
  ReadContext& context_;
  SymbolBuilder& symbols_;
  std::map<const Module*, MappingId> mappings_;
  std::map<const Body*, Method> methods_;
  /// The file of each method that has lines, by its assembly and name. The stub that starts an
  /// async method has none, and is one function with its body only if it takes that file.
  std::map<std::pair<const Module*, std::string>, StringId> homes_;
};

}  // namespace emberline::dotnet
