#include "core/readers/perf/places.h"

#include <map>

#include "core/base/text.h"
#include "core/readers/common/frames.h"
#include "core/readers/perf/syntax.h"

namespace emberline::perf {
namespace {

/// The most frames in one location. The work for a chain of inlined calls is quadratic in its
/// length, and real chains are far shorter.
constexpr std::size_t kLongestChain = 256;

bool is_system_file(std::string_view path) {
  return path.starts_with("/usr/") || path.starts_with("/rustc/") ||
         path.find("/include/c++/") != npos || path.find("/.cargo/") != npos;
}

}  // namespace

Places::Places(SymbolBuilder& symbols, Holdings& held) : symbols_(symbols), held_(held) {
  // Reserve number 0 for a frame that has no source line.
  sources_.number("", [] { return Source{}; });
}

std::optional<std::uint32_t> Places::frame(std::string_view line) {
  const std::uint32_t number = frames_.number(line, [&] {
    const std::optional<FrameLine> parsed = parse_frame(line);
    if (!parsed) return Symbol{};
    return Symbol{true, parsed->inlined, parsed->address, symbols_.string(parsed->symbol),
                  parsed->object.empty() ? MappingId::none : symbols_.module(parsed->object)};
  });
  return frames_[number].valid ? std::optional(number) : std::nullopt;
}

std::optional<std::uint32_t> Places::source(std::string_view line) {
  const std::uint32_t number = sources_.number(line, [&] {
    const std::optional<SourceLine> parsed = parse_source_line(line);
    if (!parsed) return Source{};
    return Source{true, parsed->inlined, symbols_.string(parsed->file), parsed->line};
  });
  return sources_[number].valid ? std::optional(number) : std::nullopt;
}

bool Places::is_inlined(Printed printed) {
  return frames_[printed.frame].inlined || sources_[printed.source].inlined;
}

LocationId Places::place_of(Printed printed, LocationId inner) {
  LocationId& place = printed.source == 0 && inner == LocationId::none
                          ? frames_[printed.frame].plain
                          : index_[{printed.frame, printed.source, inner}];
  if (place == LocationId::none) {
    held_.add(2 * sizeof(Place));
    place = places_.add({printed, inner});
  }
  return place;
}

void Places::add_stack(std::span<const Printed> printed, std::vector<LocationId>& stack) {
  LocationId inner = LocationId::none;
  std::size_t chain = 0;
  for (std::size_t i = 0; i < printed.size(); ++i) {
    const LocationId place = place_of(printed[i], inner);
    ++(i == 0 ? places_[place].as_leaf : places_[place].as_caller);
    // An inlined frame joins the next frame only if they have the same address, because perf
    // sometimes leaves out the frame that it was inlined into.
    const bool continues =
        is_inlined(printed[i]) && i + 1 < printed.size() &&
        frames_[printed[i + 1].frame].address == frames_[printed[i].frame].address &&
        ++chain < kLongestChain;
    inner = continues ? place : LocationId::none;
    if (continues) continue;
    stack.push_back(place);
    chain = 0;
  }
  if (printed.empty()) return;
  ++stack_count_;
  if (!std::exchange(frames_[printed.back().frame].was_outermost, true)) ++outermost_count_;
}

bool Places::is_unlikely_root(Printed last) {
  const Symbol& own = frames_[last.frame];
  bool function_seen = false;
  bool function_ended = false;
  bool address_seen = false;
  bool source_seen = false;
  for (const LocationId id : ids(places_, 1)) {
    const Printed earlier = places_[id].printed;
    const Symbol& symbol = frames_[earlier.frame];
    if (symbol.name != own.name || symbol.object != own.object) continue;
    function_seen = true;
    function_ended = function_ended || symbol.was_outermost;
    address_seen = address_seen || earlier.frame == last.frame;
    source_seen = source_seen || (earlier.frame == last.frame && earlier.source == last.source);
  }
  const bool roots_are_known = stack_count_ > 10 * outermost_count_;
  return ((function_seen || roots_are_known) && !function_ended) || (address_seen && !source_seen);
}

/// Chooses each function's own file. Without `--inline`, perf prints the innermost inlined line
/// under the outer function's name, so that line may be in any header. Project files win over
/// system files, then the file in which the function is most often a caller, then most often a
/// leaf.
Places::FunctionFiles Places::choose_function_files() {
  using Votes = std::tuple<bool, std::uint64_t, std::uint64_t>;
  std::map<std::pair<FunctionKey, StringId>, Votes> votes;
  for (const LocationId id : ids(places_, 1)) {
    const Place& place = places_[id];
    const StringId file = sources_[place.printed.source].file;
    if (file == StringId::empty || is_inlined(place.printed)) continue;
    const Symbol& symbol = frames_[place.printed.frame];
    auto& [is_own, as_caller, as_leaf] = votes[{{symbol.name, symbol.object}, file}];
    is_own = !is_system_file(symbols_.symbols().strings[file]);
    as_caller += place.as_caller;
    as_leaf += place.as_leaf;
  }
  FunctionFiles files;
  for (const auto& [candidate, count] : votes) {
    const auto& [function, file] = candidate;
    StringId& chosen = files.try_emplace(function, file).first->second;
    if (count > votes.at({function, chosen})) chosen = file;
  }
  return files;
}

void Places::add_frames(Printed printed, const FunctionFiles& files, std::vector<Frame>& frames) {
  const Symbol& symbol = frames_[printed.frame];
  const Source& source = sources_[printed.source];
  const Symbols& known = symbols_.symbols();
  const auto chosen = files.find({symbol.name, symbol.object});
  const bool has_file = chosen != files.end() && !is_inlined(printed) && symbol.name != StringId{};
  const std::string name(known.strings[symbol.name]);
  const std::string file(known.strings[has_file ? chosen->second : source.file]);
  const bool is_jit = known.strings[known.mappings[symbol.object].file].ends_with(".map");

  // The map files that Java agents write for perf name a chain of inlined calls `outer->inner`.
  std::string_view rest = name;
  for (std::size_t arrow = 0; is_jit && (arrow = rest.find("->")) != npos && arrow > 0;) {
    frames.push_back(intern_frame(symbols_, {std::string(rest.substr(0, arrow))}));
    rest.remove_prefix(arrow + 2);
  }
  FrameText text = parse_frame_text(rest, FrameOrigin::symbol).frame;
  if (text.file.empty()) text.file = file;
  if (!rest.empty()) tell_functions_apart({&text, 1});
  Frame& frame = frames.emplace_back(intern_frame(symbols_, text));
  if (source.file == StringId::empty) return;
  frame.file = source.file;
  frame.line = source.line;
}

Column<LocationId, LocationId> Places::locations() {
  const FunctionFiles files = choose_function_files();
  Column<LocationId, LocationId> locations{LocationId::none};
  std::vector<Frame> frames;
  for (const LocationId id : ids(places_, 1)) {
    frames.clear();
    for (LocationId link = id; link != LocationId::none; link = places_[link].inner) {
      add_frames(places_[link].printed, files, frames);
    }
    const Symbol& outer = frames_[places_[id].printed.frame];
    locations.add(symbols_.location(frames, outer.object, outer.address));
    held_.add(frames.size() * sizeof(Frame));
  }
  return locations;
}

}  // namespace emberline::perf
