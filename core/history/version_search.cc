#include "core/history/version_search.h"

#include <algorithm>
#include <set>

#include "core/history/line_map.h"

namespace emberline {
namespace {

constexpr std::size_t kMostVersions = 2000;
constexpr std::size_t kMostRivals = 16;

}  // namespace

FittedVersion fit_version(const FileEvidence& evidence, SourceVersion version,
                          std::string_view path) {
  Fit fit = judge_text(evidence, Outline(*version.text, path), path,
                       identify(*version.text, evidence.checksum));
  return {std::move(version), std::move(fit)};
}

VersionSearch::VersionSearch(const FileEvidence& evidence, std::string path,
                             std::int64_t recorded_at, std::optional<BuildPeriod> old_build)
    : evidence_(evidence),
      path_(std::move(path)),
      built_at_(old_build ? old_build->last : recorded_at),
      known_period_(old_build) {}

void VersionSearch::offer(const SourceVersion& version) {
  if (weigh(version, Offer::local) >= Outcome::wins_tie)
    has_passed_recording_ = version.time <= built_at_;
  if (!first_)
    first_ = best_->text == version.text ? *best_ : fit_version(evidence_, version, path_);
}

void VersionSearch::offer_named(const SourceVersion& version) {
  if (weigh(version, Offer::named) >= Outcome::same_text) is_named_ = true;
}

VersionSearch::Outcome VersionSearch::weigh(const SourceVersion& version, Offer offer) {
  if (best_ && *version.text == *best_->text) {
    if (best_->commit.empty() && !version.commit.empty())
      static_cast<SourceVersion&>(*best_) = version;
    return Outcome::same_text;
  }
  const Outline outline(*version.text, path_);
  const TextIdentity identity = identify(*version.text, evidence_.checksum);
  const int support =
      identity == TextIdentity::compiled ? kProven : support_for(evidence_, outline);
  const int to_beat = best_ ? best_->fit.support : -1;
  ++versions_since_;
  worse_since_ += support < to_beat ? 1 : 0;
  // Where nothing speaks for any version, only the other files of the run can speak against the
  // disk.
  const bool is_unfounded = offer == Offer::history && support == 0 && !known_period_;
  if (support < to_beat || is_unfounded) return Outcome::worse;
  Fit fit = judge_text(evidence_, outline, path_, identity);
  const bool is_equal = support == to_beat && fit.verdict == best_->fit.verdict;
  if (support == to_beat && fit.verdict < best_->fit.verdict) return Outcome::worse;
  // Among equals the answer is the one that was named, or else was current at the time of the
  // build.
  const bool is_older = offer == Offer::history && !is_named_ && !has_passed_recording_;
  if (is_equal && !is_older && offer != Offer::named) {
    const bool is_possible = known_period_
                                 ? offer == Offer::history && version.time >= known_period_->first
                                 : is_old_build_;
    if (is_possible && rivals_.size() < kMostRivals) rivals_.push_back(version.text);
    return Outcome::equal;
  }
  // What was recorded before it was committed is in the version after that.
  rivals_.assign(is_equal && is_older && !known_period_ ? 1 : 0, best_ ? best_->text : nullptr);
  is_old_build_ = offer == Offer::history && has_passed_recording_;
  best_ = FittedVersion{version, std::move(fit)};
  is_named_ = false;
  is_pinned_ =
      support > std::max(support_for(evidence_, outline, 1), support_for(evidence_, outline, -1));
  versions_since_ = worse_since_ = 0;
  return is_equal ? Outcome::wins_tie : Outcome::better;
}

void VersionSearch::search(FileHistory& history, ObjectReader& objects) {
  std::set<std::string> seen;
  std::string best_blob;
  // The best version and those that fit as well, and the times of the commits that have them.
  std::set<std::string> fitting;
  BuildPeriod period;
  std::size_t best_depth = 0;
  while (const std::optional<FileHistory::Entry> entry = history.next()) {
    const Commit& commit = entry->commit;
    const bool is_new = !entry->blob.empty() && seen.insert(entry->blob).second;
    if (std::optional<std::string> text = is_new ? objects.source(entry->blob) : std::nullopt) {
      const Outcome outcome =
          weigh({std::make_shared<const std::string>(std::move(*text)), commit.id, "", commit.time},
                Offer::history);
      if (outcome == Outcome::better) fitting.clear();
      if (outcome != Outcome::worse && fitting.empty()) period.last = commit.time;
      if (outcome != Outcome::worse) fitting.insert(entry->blob);
      // The loser of a tie may be back in an older commit, on another branch.
      if (outcome == Outcome::wins_tie) seen.erase(best_blob);
      if (outcome >= Outcome::same_text) {
        best_blob = entry->blob;
        best_depth = entry->depth;
      }
    }
    if (fitting.contains(entry->blob)) period.first = commit.time;
    if (!best_blob.empty() && entry->blob == best_blob && best_->time > built_at_) {
      // Of all commits with this text, the user knows best the one that was current then.
      best_->commit = commit.id;
      best_->time = commit.time;
    }
    has_passed_recording_ |= commit.time <= built_at_;
    if (seen.size() >= kMostVersions || can_stop(entry->depth - best_depth)) break;
  }
  if (best_blob.empty()) return;
  best_->subject = objects.commit(best_->commit).value_or(Commit{}).subject;
  if (is_old_build_ && best_->fit.fits() && period.last < built_at_) best_->old_build = period;
}

bool VersionSearch::can_stop(std::size_t commits_since_best) const {
  constexpr int kFewVersions = 10;
  constexpr int kManyVersions = 100;
  constexpr std::size_t kManyCommits = 5000;
  if (!best_) return false;
  // The search goes on only to find the commit that was current, for the other files' sake.
  if (best_->fit.support == kProven) return has_passed_recording_;
  if (!best_->fit.fits())
    return known_period_ && has_passed_recording_ &&
           best_->fit.verdict == Fit::Verdict::no_evidence;
  // Where even the recorded text has misses, or misses cannot be seen, a better one is harder to
  // rule out.
  if (best_->fit.verdict == Fit::Verdict::good || evidence_.may_hide_inlining)
    return worse_since_ >= kManyVersions;
  if (is_pinned_ && worse_since_ >= kFewVersions) return true;
  return has_passed_recording_ &&
         (versions_since_ >= kFewVersions || commits_since_best >= kManyCommits);
}

std::optional<FittedVersion> VersionSearch::result() const {
  if (!best_) return std::nullopt;
  // Among many wrong versions, some fit a little by chance.
  const bool is_convincing = 2 * best_->fit.misfits.size() <= evidence_.functions.size();
  if (!is_convincing && first_) return first_;
  FittedVersion chosen = *best_;
  if (rivals_.empty() || !chosen.fit.fits()) return chosen;
  // If the sampled lines are the same on disk, there is no need to speak of another version.
  if (first_ && first_->fit.support == chosen.fit.support &&
      changed_lines(chosen, *first_->text, true).empty())
    return first_;
  std::set<std::int32_t> doubtful;
  for (const SharedText& rival : rivals_) doubtful.merge(changed_lines(chosen, *rival, false));
  chosen.doubtful_lines.assign(doubtful.begin(), doubtful.end());
  return chosen;
}

/// The sampled lines that have another number in `other`, or `with_edits` other code.
std::set<std::int32_t> VersionSearch::changed_lines(const SourceVersion& version,
                                                    std::string_view other, bool with_edits) const {
  const LineMap map(*version.text, other);
  std::set<std::int32_t> changed;
  for (const auto& [id, function] : evidence_.functions) {
    for (const auto& [line, callees] : function.lines) {
      if (map.has(line) && (map.current(line) != line || (with_edits && map.is_edited(line))))
        changed.insert(line);
    }
  }
  return changed;
}

}  // namespace emberline
