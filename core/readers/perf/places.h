#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/common/text_table.h"

namespace emberline::perf {

/// A frame as printed: the numbers that `Places` gave its line and its source line.
struct Printed {
  std::uint32_t frame = 0;
  std::uint32_t source = 0;
};

/// Stands in for locations until the end of the file, when it is known which file is each
/// function's home.
class Places {
 public:
  Places(SymbolBuilder& symbols, Holdings& held);

  /// Nothing if the line is not of that kind.
  std::optional<std::uint32_t> frame(std::string_view line);
  std::optional<std::uint32_t> source(std::string_view line);

  /// Appends the stand-ins for a sample's frames; both are leaf first.
  void add_stack(std::span<const Printed> printed, std::vector<LocationId>& stack);
  /// Whether the stacks so far show that more follows `last`: its function was never the
  /// outermost, though it was met or the others are few; or its address had another source line.
  bool never_ended_stack(Printed last);
  /// Whether `line` is only the start of a frame or a source line that was met before.
  bool starts_known_line(std::string_view line) const {
    return frames_.has_only_longer(line) || sources_.has_only_longer(line);
  }
  /// The location that each stand-in means.
  Column<LocationId, LocationId> locations();

 private:
  struct Symbol {
    bool valid = false;
    bool inlined = false;
    std::uint64_t address = 0;
    StringId name{};
    MappingId object{};
    /// Its stand-in when it has neither a source line nor inlined calls.
    LocationId plain{};
    bool was_outermost = false;
  };
  struct Source {
    bool valid = false;
    bool inlined = false;
    StringId file{};
    std::int32_t line = 0;
  };
  /// A frame, and the chain of those that were inlined into it.
  struct Place {
    Printed printed;
    LocationId inner{};
    std::uint64_t as_caller = 0;
    std::uint64_t as_leaf = 0;
  };
  using FunctionKey = std::pair<StringId, MappingId>;
  using Homes = boost::unordered_flat_map<FunctionKey, StringId>;

  LocationId place_of(Printed printed, LocationId inner);
  bool is_inlined(Printed printed);
  Homes find_homes();
  void add_frames(Printed printed, const Homes& homes, std::vector<Frame>& frames);

  SymbolBuilder& symbols_;
  Holdings& held_;
  TextTable<Symbol> frames_{held_};
  TextTable<Source> sources_{held_};
  std::uint64_t stack_count_ = 0;
  std::uint64_t outermost_count_ = 0;
  Column<LocationId, Place> places_{Place{}};
  boost::unordered_flat_map<std::tuple<std::uint32_t, std::uint32_t, LocationId>, LocationId>
      index_;
};

}  // namespace emberline::perf
