#include "core/readers/perf/places.h"

#include <algorithm>
#include <array>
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

bool is_header_file(std::string_view path) {
  constexpr std::array kEndings{".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tcc"};
  return std::ranges::any_of(kEndings, [&](const char* ending) { return path.ends_with(ending); });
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
/// system files, and then source files over headers, since code is inlined from a header into a
/// source file and hardly ever the other way. A template is the exception: it inlines its caller's
/// lambda. Next wins the file in which the function is most often a caller, then most often a leaf.
Places::FunctionFiles Places::choose_function_files() {
  using Votes = std::tuple<bool, bool, std::uint64_t, std::uint64_t>;
  const StringPool& strings = symbols_.symbols().strings;
  std::map<std::pair<FunctionKey, StringId>, Votes> votes;
  for (const LocationId id : ids(places_, 1)) {
    const Place& place = places_[id];
    const Source& source = sources_[place.printed.source];
    const StringId file = source.file;
    if (file == StringId::empty || is_inlined(place.printed)) continue;
    const Symbol& symbol = frames_[place.printed.frame];
    auto& [is_own, is_source, as_caller, as_leaf] = votes[{{symbol.name, symbol.object}, file}];
    is_own = !is_system_file(strings[file]);
    // Code that the compiler made up has line 0, and its file says nothing about the function.
    if (source.line == 0) continue;
    is_source = !is_header_file(strings[file]) || strings[symbol.name].find('<') != npos;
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
  std::vector<FrameText> texts = frames_of_symbol(
      known.strings[symbol.name], known.strings[known.mappings[symbol.object].file]);
  if (texts.back().file.empty())
    texts.back().file = known.strings[has_file ? chosen->second : source.file];
  for (FrameText& text : texts) frames.push_back(namesakes_.intern(symbols_, std::move(text)));
  if (source.file == StringId::empty) return;
  frames.back().file = source.file;
  frames.back().line = source.line;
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
  namesakes_.tell_apart(symbols_);
  return locations;
}

}  // namespace emberline::perf
