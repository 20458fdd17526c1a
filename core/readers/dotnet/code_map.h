#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/readers/dotnet/container.h"

namespace emberline::dotnet {

/// A process's id, and an address or an id that is unique within that process.
using InProcess = std::pair<std::uint64_t, std::uint64_t>;

/// An assembly, or a native binary.
struct Module {
  std::string path;
  /// Both are empty if the assembly was built without a PDB.
  std::string pdb_path;
  std::string pdb_id;
};

/// The machine code of a method. One method has several, since the runtime compiles hot ones again.
struct Body {
  std::uint64_t size = 0;
  InProcess module;
  /// The method's row in its assembly. It is 0 for native and generated code.
  std::uint32_t token = 0;
  bool is_native = false;
  /// False for a Debug build.
  bool may_be_optimized = true;
  /// As the runtime spells them. Native code has no type.
  std::string type;
  std::string name;
  /// The native offset and IL offset of each statement, sorted. Precompiled code has no map.
  std::optional<std::vector<std::pair<std::uint32_t, std::uint32_t>>> il_map;
};

/// What the events of a trace say about the code at each address.
class CodeMap {
 public:
  explicit CodeMap(Holdings& held) : held_(held) {}

  /// Takes an event about a method, its map, a module, a mapping or a symbol, and ignores others.
  void read(Event& event);
  /// Gives each body its map. Call it after the last event, and before `find`.
  void join_maps();

  struct Found {
    const Body* body = nullptr;
    const Module* module = nullptr;
    /// The IL offset of the statement at the address, if the body's map has one at or before it.
    std::optional<std::uint32_t> il_offset;
  };
  /// Either pointer is null if the trace does not tell.
  Found find(InProcess address) const;

 private:
  /// The bodies and maps of one method, in the order of their events, each with its code version.
  struct Compilations {
    std::multimap<std::uint64_t, InProcess> starts;
    std::multimap<std::uint64_t, decltype(Body::il_map)> maps;
  };
  struct NativeMapping {
    std::uint64_t last = 0;
    InProcess module;
  };

  void read_method(Event& event);
  void read_il_map(Event& event);
  void read_module(Event& event);
  void read_native(Event& event);
  void join(Compilations& method);
  Found find_in_process(InProcess address) const;

  Holdings& held_;
  /// By their first address.
  std::map<InProcess, Body> bodies_;
  std::map<InProcess, Body> symbols_;
  std::map<InProcess, NativeMapping> mappings_;
  /// By their ids.
  std::map<InProcess, Module> assemblies_;
  std::map<InProcess, Module> binaries_;
  /// By the method's id, and by whether the events are those of the rundown.
  std::map<std::pair<InProcess, bool>, Compilations> compilations_;
};

}  // namespace emberline::dotnet
