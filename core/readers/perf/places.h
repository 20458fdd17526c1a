#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"

namespace emberline::perf {

/// A frame as perf printed it: the numbers that `Places` gave its frame line and its source line.
/// `source` is 0 if no source line followed.
struct Printed {
  std::uint32_t frame = 0;
  std::uint32_t source = 0;
};

/// Collects the frames of `perf script` text, and makes their locations at the end of the file.
///
/// A function is known by its name and file, but perf prints a file only for each line, and one
/// function's lines can be in many files. Choosing the function's own file takes all samples. Until
/// then, stacks are built from "places", which are placeholders for locations.
class Places {
 public:
  Places(SymbolBuilder& symbols, Holdings& held);

  // These return the number of a frame line or a source line, or nothing if `line` is not one.
  std::optional<std::uint32_t> frame(std::string_view line);
  std::optional<std::uint32_t> source(std::string_view line);

  /// Appends the places for a sample's frames to `stack`. Both lists are leaf first. A frame and
  /// those inlined into it become one place.
  void add_stack(std::span<const Printed> printed, std::vector<LocationId>& stack);
  /// Whether a stack that ends at `last` has probably lost its outer frames. That is so if its
  /// function has never been a root, although it has been seen before or the profile has few
  /// distinct roots. It is also so if its address has been seen only with another source line.
  bool is_unlikely_root(Printed last);
  /// Whether `line` is a proper prefix of a known frame line or source line, and so may be cut
  /// short.
  bool starts_known_line(std::string_view line) const {
    return frames_.has_only_longer(line) || sources_.has_only_longer(line);
  }
  /// Returns the real location of each place, for `StackBuilder::rename_locations`.
  Column<LocationId, LocationId> locations();

 private:
  /// A parsed frame line. Other lines are cached too, with `valid` false.
  struct Symbol {
    bool valid = false;
    bool inlined = false;
    std::uint64_t address = 0;
    StringId name{};
    MappingId object{};
    /// The place of this frame with no source line and no inlined calls. It saves a hash look-up.
    LocationId plain{};
    bool was_outermost = false;
  };
  struct Source {
    bool valid = false;
    bool inlined = false;
    StringId file{};
    std::int32_t line = 0;
  };
  /// A frame with the chain of frames that were inlined into it, and how often it occurred.
  struct Place {
    Printed printed;
    /// The place of the frame that was inlined into this one, or `none`.
    LocationId inner{};
    std::uint64_t as_caller = 0;
    std::uint64_t as_leaf = 0;
  };
  using FunctionKey = std::pair<StringId, MappingId>;
  using FunctionFiles = boost::unordered_flat_map<FunctionKey, StringId>;

  LocationId place_of(Printed printed, LocationId inner);
  bool is_inlined(Printed printed);
  FunctionFiles choose_function_files();
  void add_frames(Printed printed, const FunctionFiles& files, std::vector<Frame>& frames);

  SymbolBuilder& symbols_;
  Holdings& held_;
  TextTable<Symbol> frames_{held_};
  TextTable<Source> sources_{held_};
  Namesakes namesakes_;
  std::uint64_t stack_count_ = 0;
  /// How many distinct frames have been the root of a stack.
  std::uint64_t outermost_count_ = 0;
  Column<LocationId, Place> places_{Place{}};
  boost::unordered_flat_map<std::tuple<std::uint32_t, std::uint32_t, LocationId>, LocationId>
      index_;
};

}  // namespace emberline::perf
