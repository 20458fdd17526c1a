#include "core/readers/json/trace_profiles.h"

#include <algorithm>
#include <array>

namespace emberline {
namespace {

/// Who asked for a profile, in DevTools' order of preference: the recording itself,
/// `console.profile()`, and the page's use of the JS Self-Profiling API.
constexpr std::array<std::string_view, 3> kProfileSources{"Internal", "Inspector", "SelfProfiling"};

}  // namespace

void TraceProfiles::read_piece(Piece& piece) {
  JsonReader& json = context_.json;
  // The nodes are under `cpuProfile`, while `timeDeltas` and `lines` are beside that.
  json.members([&](std::string_view key) {
    if (key == "cpuProfile") {
      json.members([&](std::string_view part) { piece.profile.take(part, context_, functions_); });
    } else if (key == "source") {
      piece.rank = std::ranges::find(kProfileSources, json.text()) - kProfileSources.begin();
    } else if (key != "nodes" && key != "head") {
      piece.profile.take(key, context_, functions_);
    }
  });
}

void TraceProfiles::read_source_maps() {
  context_.json.items([&] { functions_.read_source_map(); });
}

void TraceProfiles::offer(std::string_view event, TraceThread thread, std::uint32_t id,
                          std::int64_t time, Piece& piece) {
  if (event != "Profile" && event != "ProfileChunk" && event != "CpuProfile") return;
  Recording& recording =
      recordings_[{thread.first, id, event == "CpuProfile" ? recordings_.size() + 1 : 0}];
  // Chunks come from the sampler's own thread, so the `Profile` event names the profiled thread.
  if (event != "ProfileChunk" || !recording.thread) recording.thread = thread;
  recording.rank = std::min(recording.rank, piece.rank);
  context_.held.keep(recording.pieces, {time, std::move(piece.profile)});
}

std::vector<TraceProfiles::Joined> TraceProfiles::join_pieces() {
  std::vector<Joined> all;
  for (auto& [id, recording] : recordings_) {
    std::ranges::stable_sort(recording.pieces, {}, [](const auto& piece) { return piece.first; });
    v8::Profile profile;
    for (const auto& piece : std::exchange(recording.pieces, {})) profile.append(piece.second);
    if (profile.nodes.empty() && profile.samples.empty()) continue;
    // Without its `Profile` event, a recording has no start to place it among the others.
    const auto [start, end] =
        profile.start ? profile.sampled_interval() : std::pair<std::int64_t, std::int64_t>();
    all.push_back({*recording.thread, recording.rank, start, end, std::move(profile)});
  }
  return all;
}

/// Two profiles of one thread at one time have sampled the same work, so only one may count: that
/// of the preferred source, or else the longer. Profiles that follow one another all count.
std::vector<TraceProfiles::Joined> TraceProfiles::without_overlaps(std::vector<Joined> all) {
  std::ranges::stable_sort(
      all, {}, [](const Joined& one) { return std::pair(one.rank, -elapsed(one.start, one.end)); });
  std::vector<Joined> kept;
  // For each thread, the start of each kept profile by its end.
  std::map<TraceThread, std::map<std::int64_t, std::int64_t>> intervals;
  for (Joined& one : all) {
    std::map<std::int64_t, std::int64_t>& taken = intervals[one.thread];
    const auto next = taken.upper_bound(one.start);
    if (next == taken.end() || next->second >= one.end) {
      if (one.start < one.end) taken.emplace(one.end, one.start);
      kept.push_back(std::move(one));
      continue;
    }
    const std::int64_t shared =
        elapsed(std::max(one.start, next->second), std::min(one.end, next->first));
    // Profiles that are stopped together still differ by a sample or two.
    const std::int64_t length = elapsed(one.start, one.end);
    if (shared < length - length / 10) {
      context_.read.warnings.note(
          "two CPU profiles of one thread partly overlap, and only one was read so that no time "
          "counts twice; what the other recorded before or after it is missing");
    }
  }
  return kept;
}

void TraceProfiles::build(const std::function<LabelSetId(TraceThread)>& labels_of,
                          LongSample& long_sample) {
  std::vector<Joined> kept = without_overlaps(join_pieces());
  if (kept.empty()) return;
  functions_.resolve();
  const bool lines_known =
      std::ranges::any_of(kept, [](const Joined& one) { return v8::has_lines(one.profile); });
  context_.read.out.metadata().line_quality =
      lines_known ? LineQuality::self_only : LineQuality::function_start;
  for (Joined& one : kept) {
    v8::add_cpu_profile(std::move(one.profile), functions_, labels_of(one.thread), lines_known,
                        long_sample, context_);
  }
}

}  // namespace emberline
