#include "core/history/evidence.h"

#include <algorithm>
#include <optional>

#include "core/base/error.h"
#include "core/history/words.h"

namespace emberline {
namespace {

/// A line that calls more functions than this does so through a pointer, and names none of them.
constexpr std::size_t kMostCallees = 4;
using Callees = std::array<FunctionId, kMostCallees>;

void add_callee(Callees& callees, FunctionId callee) {
  for (FunctionId& entry : callees) {
    if (entry == FunctionId::unknown) entry = callee;
    if (entry == callee) return;
  }
}

/// Marks each stack that is, or is the start of, a stack of one of the run's samples.
Column<StackId, std::uint8_t> stacks_of(const Profile& profile, Run run) {
  const SampleTable& samples = profile.samples;
  Column<StackId, std::uint8_t> used(profile.stacks.caller.size(), profile.is_comparison() ? 0 : 1);
  if (!profile.is_comparison()) return used;
  for (std::size_t metric = 0; metric < samples.values.size(); ++metric) {
    for (std::size_t s = 0; s < samples.size(); ++s) {
      const std::int64_t before = samples.before[metric][s];
      const std::int64_t after = before + samples.values[metric][s];
      // As in a `Weight`, a negative value counts for the other run.
      if (run == Run::main ? after > 0 || before < 0 : before > 0 || after < 0)
        used[samples.stack[s]] = 1;
    }
  }
  for (auto index = static_cast<std::uint32_t>(used.size()); index-- > 1;) {
    used[profile.stacks.caller[StackId{index}]] |= used[StackId{index}];
  }
  return used;
}

std::map<StringId, FileEvidence> evidence_of(const Profile& profile, Run run) {
  const Symbols& symbols = profile.symbols;
  const StackTable& stacks = profile.stacks;
  const Column<StackId, std::uint8_t> used = stacks_of(profile, run);
  Column<LocationId, std::uint8_t> is_sampled(symbols.locations.size());
  Column<LocationId, Callees> callees(symbols.locations.size());
  for (const StackId stack : ids(used, 1)) {
    if (used[stack] == 0) continue;
    const LocationId location = stacks.location[stack];
    is_sampled[location] = 1;
    add_callee(callees[stacks.location[stacks.caller[stack]]],
               symbols.frames[symbols.locations[location].frames.front()].function);
  }

  Column<FunctionId, std::optional<SpelledName>> names(symbols.functions.size());
  const auto name_of = [&](FunctionId id) -> const SpelledName& {
    if (!names[id]) names[id].emplace(symbols.strings[symbols.functions[id].name]);
    return *names[id];
  };
  // In other profiles a caller's line is not the line of the call.
  const bool has_call_lines =
      profile.metadata.line_quality == LineQuality::exact && profile.metadata.line_caveat.empty();
  std::map<StringId, FileEvidence> files;
  for (const FrameId id : ids(symbols.frames, 1)) {
    const Frame& frame = symbols.frames[id];
    if (is_sampled[frame.location] == 0 || frame.file == StringId::empty) continue;
    // `drop_frames` can take inlined frames off a location, and they stay in the table.
    if (id > symbols.locations[frame.location].frames.back()) continue;
    const auto add_function_to = [&](StringId file) -> FunctionEvidence& {
      const Function& function = symbols.functions[frame.function];
      const auto [entry, is_new] = files[file].functions.try_emplace(frame.function);
      const bool is_home = function.file == file;
      if (is_new)
        entry->second = {name_of(frame.function), is_home, is_home ? function.start_line : 0};
      return entry->second;
    };
    if (const StringId home = symbols.functions[frame.function].file; home != StringId::empty) {
      add_function_to(home);
    }
    FunctionEvidence& function = add_function_to(frame.file);
    files[frame.file].frames.push_back(id);
    if (frame.line <= 0) continue;
    std::vector<std::string>& called = function.lines[frame.line];
    const bool is_innermost = id == symbols.locations[frame.location].frames.back();
    const Callees here = is_innermost ? callees[frame.location]
                                      : Callees{symbols.frames[FrameId{index_of(id) + 1}].function};
    for (const FunctionId callee : here) {
      const SpelledName& name = name_of(callee);
      if (has_call_lines && !name.word.empty() && !name.is_nested &&
          called.size() < 2 * kMostCallees && std::ranges::count(called, name.word) == 0) {
        called.push_back(name.word);
      }
    }
  }
  const Metadata& metadata = profile.metadata;
  for (auto& [path, file] : files) {
    file.may_have_foreign_lines = metadata.line_quality == LineQuality::self_only ||
                                  is_among(metadata.format, {"Firefox", "mixed"});
    file.may_hide_inlining = file.may_have_foreign_lines || metadata.format.starts_with("perf") ||
                             metadata.format == "callgrind";
  }
  return files;
}

}  // namespace

PerRun<std::map<StringId, FileEvidence>> gather_evidence(const Profile& profile,
                                                         const std::stop_token& stop) {
  PerRun<std::map<StringId, FileEvidence>> evidence;
  evidence[Run::main] = evidence_of(profile, Run::main);
  throw_if_stopped(stop);
  if (profile.is_comparison()) evidence[Run::baseline] = evidence_of(profile, Run::baseline);
  return evidence;
}

}  // namespace emberline
