#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/symbol_builder.h"

namespace emberline::legacy {

/// The binaries of a process, from the text that ends a legacy profile.
class MemoryMap {
 public:
  static bool starts_at(std::string_view line);

  /// A line of `/proc/PID/maps`, `start-end: path (@offset) build-id`, or `name=value`, which
  /// defines `$name`. Anything else is ignored.
  void add_line(std::string_view line);

  /// Adds the mappings to `symbols`, the main program first, and returns the one for each address.
  /// Addresses outside them all share a nameless one.
  std::vector<MappingId> place(const std::vector<std::uint64_t>& addresses,
                               SymbolBuilder& symbols) &&;

  std::size_t bytes() const { return bytes_; }

 private:
  struct Region {
    std::uint64_t start = 0;
    std::uint64_t limit = 0;
    std::uint64_t offset = 0;
    std::string file;
    std::string build_id;
  };

  std::string expand(std::string_view line) const;
  void add(Region region);
  void put_program_first();

  std::vector<Region> regions_;
  std::map<std::string, std::string, std::less<>> variables_;
  std::size_t bytes_ = 0;
};

}  // namespace emberline::legacy
