#include "core/reports/code/placement.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/view/costs.h"

namespace emberline {
namespace {

/// Each line's share of a function's cost in one run.
using Shares = std::map<std::int32_t, double>;

/// Scales the lines' costs so that they sum to 1.
Shares shares_of(Shares lines) {
  double sum = 0;
  for (const auto& [line, cost] : lines) sum += cost;
  for (auto& [line, cost] : lines) cost /= sum;
  return lines;
}

/// Returns how much of the cost, from 0 to 1, lies on the same lines in both runs once the
/// baseline's lines are moved down by `shift`.
double overlap(const Shares& before, const Shares& after, std::int64_t shift) {
  double shared = 0;
  for (const auto& [line, share] : before) {
    const auto other = after.find(static_cast<std::int32_t>(line + shift));
    if (other != after.end()) shared += std::min(share, other->second);
  }
  return shared;
}

/// Guesses whether a function's lines are numbered differently in the two runs. They are if each
/// run has a significant line that the other lacks, or if a shift makes the runs agree much better.
bool seems_moved(const Shares& before, const Shares& after) {
  constexpr double kSignificantShare = 0.1;
  const auto has_lone_line = [&](const Shares& side, const Shares& other) {
    return std::ranges::any_of(side, [&](const auto& line) {
      return line.second >= kSignificantShare && !other.contains(line.first);
    });
  };
  if (has_lone_line(before, after) && has_lone_line(after, before)) return true;
  // If adjacent hot lines all moved by one, most still have samples in both runs and the test above
  // misses the move. So try the shift that lines up the two hottest lines.
  const auto hottest = [](const Shares& side) {
    return std::ranges::max_element(side, {}, &Shares::value_type::second)->first;
  };
  const std::int64_t shift = std::int64_t{hottest(after)} - hottest(before);
  return overlap(before, after, shift) > overlap(before, after, 0) + 2 * kSignificantShare;
}

/// Aligns the lines of a comparison's two runs, by editing a `Placement`.
class Comparison {
 public:
  Comparison(const Analysis& analysis, const SourceFiles& files, Placement& placement)
      : symbols_(analysis.symbols()),
        places_(placement.frames),
        whole_(analysis.weights().total(NodeId::root)),
        costs_(
            costs_by(analysis.weights(), places_.size(), [](FrameId id) { return index_of(id); })) {
    for (const FrameId id : ids(symbols_.frames)) {
      const std::filesystem::path& file = files.local_file(symbols_.frames[id].file);
      if (file.empty() || places_[id].line <= 0 || weight(id).width() == 0) continue;
      lightest_ = std::min(lightest_, weight(id).width());
      const Function& function = symbols_.function_of(id);
      files_[file][{function.name, function.system_name}].push_back(id);
    }
  }

  /// Shifts the functions that start on different lines, if `move` is true, and marks the uncertain
  /// ones. Sampling noise can look like a move, so functions are judged by their costs only in a
  /// file with firm evidence of a change: a moved start, or a well-sampled function that seems
  /// moved.
  void align(bool move) {
    for (const auto& [file, functions] : files_) {
      bool file_changed = false;
      for (const auto& [name, frames] : functions) file_changed |= shift(frames, move);
      for (const auto& [name, frames] : functions) {
        file_changed = file_changed || (is_well_sampled(frames) && is_uncertain(frames, false));
      }
      if (!file_changed) continue;
      for (const auto& [name, frames] : functions) {
        if (!is_uncertain(frames, true)) continue;
        for (const FrameId id : frames) places_[id].uncertain = true;
      }
    }
  }

 private:
  using Frames = std::vector<FrameId>;

  const Weight& weight(FrameId id) const { return costs_[index_of(id)].total; }

  /// Returns whether the function with these frames starts on different lines in the two runs, and
  /// with `move` renumbers the frames that only the baseline has. Overloads share a name, so their
  /// start lines are paired in order. If the runs have different numbers of them, nothing is done.
  bool shift(const Frames& frames, bool move) {
    std::set<std::int32_t> before;
    std::set<std::int32_t> after;
    for (const FrameId id : frames) {
      if (places_[id].start_line <= 0) continue;
      if (weight(id).before > 0) before.insert(places_[id].start_line);
      if (weight(id).after > 0) after.insert(places_[id].start_line);
    }
    if (before == after || before.size() != after.size()) return false;
    std::map<std::int32_t, std::int32_t> new_start;
    auto next_start = after.begin();
    for (const std::int32_t start : before) new_start[start] = *next_start++;
    for (const FrameId id : frames) {
      Placement::Place& place = places_[id];
      place.shifted = move;
      place.uncertain = !move;
      if (!move || weight(id).after > 0 || place.start_line <= 0) continue;
      const std::int32_t start = new_start.at(place.start_line);
      place.line = static_cast<std::int32_t>(std::int64_t{place.line} + start - place.start_line);
      place.start_line = start;
    }
    return true;
  }

  /// Whether the function's hottest frame in each run has about 10 samples, or 2% of the run. Fewer
  /// samples can fall on different lines in each run by chance alone.
  bool is_well_sampled(const Frames& frames) const {
    constexpr std::int64_t kManySamples = 10;
    constexpr std::int64_t kLargePart = 50;
    Weight peak;
    for (const FrameId id : frames) {
      peak.before = std::max(peak.before, weight(id).before);
      peak.after = std::max(peak.after, weight(id).after);
    }
    return std::min(peak.before, peak.after) / kManySamples >= lightest_ ||
           (peak.before >= whole_.before / kLargePart && peak.after >= whole_.after / kLargePart);
  }

  bool is_uncertain(const Frames& frames, bool file_changed) const {
    Shares before;
    Shares after;
    for (const FrameId id : frames) {
      if (weight(id).before > 0) before[places_[id].line] += static_cast<double>(weight(id).before);
      if (weight(id).after > 0) after[places_[id].line] += static_cast<double>(weight(id).after);
    }
    // If only the baseline ran the function, nothing shows where it lies in a changed file.
    if (after.empty()) return file_changed;
    return !before.empty() && seems_moved(shares_of(before), shares_of(after));
  }

  const Symbols& symbols_;
  Column<FrameId, Placement::Place>& places_;
  Weight whole_;
  /// The smallest weight of any frame, as an estimate of the weight of one sample.
  std::int64_t lightest_ = INT64_MAX;
  std::vector<Cost> costs_;
  /// The frames that have a cost, by local file and then by the function's name and system name.
  std::map<std::filesystem::path, std::map<std::pair<StringId, StringId>, Frames>> files_;
};

}  // namespace

Placement place_frames(const Analysis& analysis, const SourceFiles& files, bool align_runs) {
  const Symbols& symbols = analysis.symbols();
  Placement placement;
  placement.frames.reserve(symbols.frames.size());
  for (const Frame& frame : symbols.frames) {
    const Function& function = symbols.functions[frame.function];
    placement.frames.add({frame.line, frame.file == function.file ? function.start_line : 0});
  }
  if (analysis.weights().has_before()) Comparison(analysis, files, placement).align(align_runs);
  return placement;
}

}  // namespace emberline
