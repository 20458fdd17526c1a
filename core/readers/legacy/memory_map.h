#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/symbol_builder.h"

namespace emberline::legacy {

/// The address ranges of a process's binaries, read from the text that ends a legacy profile.
class MemoryMap {
 public:
  /// Whether `line` is the title of a memory map.
  static bool starts_at(std::string_view line);

  /// Reads a line in one of these forms. Other lines, and regions that are not executable, are
  /// ignored.
  ///
  ///     00400000-00452000 r-xp 00000000 08:02 173521 /bin/app    as in /proc/PID/maps
  ///     0x400000-0x452000: /bin/app (@0) 4f9a01                  path, offset and build id
  ///     build=/out                                               defines $build for later lines
  void add_line(std::string_view line);

  /// Adds the mappings to `symbols`, with the main program first, and returns the mapping of each
  /// address. Addresses outside all regions share one mapping without a name.
  std::vector<MappingId> place(const std::vector<std::uint64_t>& addresses,
                               SymbolBuilder& symbols) &&;

  std::size_t bytes() const { return bytes_; }

 private:
  struct Region {
    std::uint64_t start = 0;
    std::uint64_t limit = 0;
    /// The offset in the file that `start` maps.
    std::uint64_t offset = 0;
    std::string file;
    std::string build_id;
  };

  /// Replaces each `$name` that has been defined.
  std::string expand(std::string_view line) const;
  void add(Region region);
  void put_program_first();

  std::vector<Region> regions_;
  std::map<std::string, std::string, std::less<>> variables_;
  std::size_t bytes_ = 0;
};

}  // namespace emberline::legacy
