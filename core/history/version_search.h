#pragma once
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/history/file_history.h"
#include "core/history/fit.h"
#include "core/history/source_version.h"

namespace emberline {

/// A version of a file, and how it fits the profile.
struct FittedVersion : SourceVersion {
  Fit fit;
};

/// Chooses, among versions of one file, the one that a run was recorded from. The evidence decides.
/// Dates only choose between versions that fit equally well, and tell when to stop looking.
class VersionSearch {
 public:
  /// `path` is the file's name, which tells its language. `evidence` must outlive the search.
  /// `old_build` is what the run's other files have shown, and takes the place of `recorded_at`.
  VersionSearch(const FileEvidence& evidence, std::string path, std::int64_t recorded_at,
                std::optional<BuildPeriod> old_build = {});

  /// The version that was current at this time wins a tie.
  std::int64_t built_at() const { return built_at_; }

  /// Offers the text that was kept, and then the text on disk. The first of them wins a tie.
  void offer(const SourceVersion& version);
  /// Offers a commit that the profile names. It wins over any version that fits no better.
  void offer_named(const SourceVersion& version);
  /// Offers the file's versions in Git, until older ones are unlikely to fit better.
  void search(FileHistory& history, ObjectReader& objects);

  /// Whether a named commit fits, and no version that was offered fits better.
  bool has_named_answer() const { return is_named_ && best_->fit.fits(); }
  /// The result is absent if nothing was offered, or if Git had only unrelated texts.
  std::optional<FittedVersion> result() const;

 private:
  enum class Offer { local, named, history };
  /// How a version compares with the best before it. From `same_text` on, it is the best.
  enum class Outcome { worse, equal, same_text, wins_tie, better };
  Outcome weigh(const SourceVersion& version, Offer offer);
  std::set<std::int32_t> changed_lines(const SourceVersion& version, std::string_view other,
                                       bool with_edits) const;
  bool can_stop(std::size_t commits_since_best) const;

  const FileEvidence& evidence_;
  std::string path_;
  std::int64_t built_at_;
  std::optional<BuildPeriod> known_period_;
  /// The first version that was offered, which is the answer if no other is convincing.
  std::optional<FittedVersion> first_;
  std::optional<FittedVersion> best_;
  /// Versions that fit as well as the best, and that the dates do not speak against.
  std::vector<SharedText> rivals_;
  /// Whether the best is older than the version that was current at the time of the recording.
  bool is_old_build_ = false;
  bool is_named_ = false;
  /// Whether the best would fit less well one line higher or lower.
  bool is_pinned_ = false;
  /// Whether a version from before the recording has been offered.
  bool has_passed_recording_ = false;
  /// Since the best was last beaten: all versions, and those that fit less well.
  int versions_since_ = 0;
  int worse_since_ = 0;
};

/// Judges one version alone.
FittedVersion fit_version(const FileEvidence& evidence, SourceVersion version,
                          std::string_view path);

}  // namespace emberline
