#include "core/load/drop_frames.h"

#include <optional>

#include "core/base/error.h"
#include "core/base/regex.h"
#include "core/model/bare_name.h"

namespace emberline {
namespace {

/// What the patterns do to one location.
enum class Fate : std::uint8_t {
  kept,
  clipped,  ///< An inlined frame matched, and was removed with the frames inlined into it.
  dropped,  ///< The outermost frame matched, so the whole location goes.
};

/// Decides each location's fate, and removes the dropped inlined frames from `symbols`.
Column<LocationId, Fate> clip_locations(Symbols& symbols, const Regex& drop,
                                        const std::optional<Regex>& keep) {
  Column<FunctionId, std::uint8_t> is_dropped;
  for (const Function& function : symbols.functions) {
    const std::string_view name = bare_name(symbols.strings[function.name]);
    is_dropped.add(function.name != StringId::empty && drop.matches_whole(name) &&
                   !(keep && keep->matches_whole(name)));
  }
  Column<LocationId, Fate> fates(symbols.locations.size());
  for (const LocationId id : ids(symbols.locations, 1)) {
    IdRange<FrameId>& frames = symbols.locations[id].frames;
    for (const FrameId frame : frames) {
      if (is_dropped[symbols.frames[frame].function] == 0) continue;
      fates[id] = frame == frames.front() ? Fate::dropped : Fate::clipped;
      if (fates[id] == Fate::clipped) frames.last = index_of(frame);
      break;
    }
  }
  return fates;
}

}  // namespace

void drop_frames(Profile& profile, Warnings& warnings) {
  if (profile.metadata.drop_frames.empty()) return;
  Column<LocationId, Fate> fates;
  try {
    fates = clip_locations(profile.symbols, Regex(profile.metadata.drop_frames, "drop_frames"),
                           Regex::unless_empty(profile.metadata.keep_frames, "keep_frames"));
  } catch (const Error& error) {
    return warnings.note(std::string("no frames are dropped, since the profile's pattern ") +
                         error.what());
  }

  // Stacks are in preorder, so a caller is visited before its callees. A stack is `at_root` until
  // it has a location that is kept, and can be cut only after that. `replacement[s]` is the stack
  // that the samples of `s` move to.
  enum class State : std::uint8_t { at_root, in_user_code, cut };
  const StackTable& stacks = profile.stacks;
  Column<StackId, State> state(stacks.caller.size());
  Column<StackId, StackId> replacement(stacks.caller.size());
  for (const StackId stack : ids(replacement, 1)) {
    const StackId caller = stacks.caller[stack];
    const Fate fate = fates[stacks.location[stack]];
    const bool cut_here = state[caller] == State::in_user_code && fate != Fate::kept;
    const bool gone = state[caller] == State::cut || (cut_here && fate == Fate::dropped);
    replacement[stack] = gone ? replacement[caller] : stack;
    state[stack] = gone || cut_here     ? State::cut
                   : fate == Fate::kept ? State::in_user_code
                                        : State::at_root;
  }
  for (StackId& stack : profile.samples.stack) stack = replacement[stack];
}

}  // namespace emberline
