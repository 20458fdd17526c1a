#pragma once
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/memo.h"
#include "core/history/kept_texts.h"
#include "core/history/outline_cache.h"
#include "core/history/run_facts.h"
#include "core/history/version_search.h"
#include "core/locate/source_files.h"
#include "core/native/options.h"

namespace emberline {

/// What the user, or the program that made a recording, says about the code that ran.
struct VersionOptions {
  /// The Git revisions of the code of the profile and of its baseline. If empty, they are looked
  /// for.
  std::string revision;
  std::string base_revision;
  /// The profile has just been recorded from the files on disk, so those that fit need no search.
  bool just_recorded = false;

  const std::string& revision_of(Run run) const {
    return run == Run::main ? revision : base_revision;
  }
};

/// The text that one run had for one recorded path, as far as it can be known.
struct RecordedFile : FittedVersion {
  /// The local file, which may have been renamed or deleted. It is empty if only a text was kept.
  std::filesystem::path home;
  /// The user named this version, so its lines are used whatever the evidence says.
  bool is_named = false;
  /// No other version is likely: Git has been searched, or the version was named or recorded here.
  bool is_settled = false;
  /// Why the revision that the user named was not used. It is a sentence, or empty.
  std::string problem;
  /// If no version fits: why Git could not help, and what to do. It is a sentence, or empty.
  std::string remedy;
};

/// Finds the recorded text of each of a profile's source files, when it is first asked for. Each
/// search runs once, however many threads ask. Its functions may wait for Git and for the disk.
class RecordedCode {
 public:
  struct Request {
    std::shared_ptr<const Profile> profile;
    PerRun<RunFacts> runs;
    VersionOptions versions;
    PerRun<std::shared_ptr<KeptTexts>> kept;
    /// The folders in which the source files were looked for, and the settings for that.
    std::vector<std::filesystem::path> folders;
    PathSettings paths;
    /// Also says whether Git may be run.
    BinarySearch binaries;
    /// Ends all searches. A search outlives the request that began it, since another will need it.
    std::stop_token closed;
  };

  /// Reads the user's own files at once, before an edit or a change of branch replaces them.
  RecordedCode(Request request, SourceFiles files);

  const Profile& profile() const { return *request_.profile; }
  const SourceFiles& files() const { return files_; }
  const std::vector<std::filesystem::path>& folders() const { return request_.folders; }
  /// The runs that the profile has.
  std::span<const Run> runs() const {
    return std::span(kRuns).first(profile().is_comparison() ? 2 : 1);
  }
  const std::map<StringId, FileEvidence>& evidence(Run run, const std::stop_token& stop) const;

  /// The result is null if the run has no frames in that file, or no version of it was found.
  const RecordedFile* find(Run run, StringId path, const std::stop_token& stop) const;
  /// Like `find`, but null if the answer is not known yet.
  const RecordedFile* find_known(Run run, StringId path) const;

  /// The recorded paths of the user's own code, with those whose files have been renamed or
  /// deleted.
  std::vector<StringId> own_files(const std::stop_token& stop) const;
  /// Whether `own_files` will return without waiting.
  bool knows_own_files() const;

  /// Keeps the text of each own file that may be the recorded one. It runs no Git.
  void keep_own_texts() const;
  /// Replaces each named revision by its commit's hash. Throws if no repository of the own files
  /// has it.
  VersionOptions with_hashes(VersionOptions versions, const std::stop_token& stop) const;

  /// The recorded path of the file that defines a function. Where the profile only guesses at that,
  /// it is the user's file that declares the function's name.
  StringId file_of_function(FunctionId function, const std::stop_token& stop) const;
  /// The functions whose file is known only from their names.
  const std::map<FunctionId, StringId>& declaring_files(const std::stop_token& stop) const;
  /// The recorded paths that define a function with this spelled name, in either run.
  std::span<const StringId> homes_of(std::string_view word, const std::stop_token& stop) const;
  /// Whether `other` existed beside `file` when that was recorded, and declared `word` if one is
  /// given. Its code is then a twin, and has not been moved there.
  bool had_twin(const RecordedFile& file, Run run, const std::filesystem::path& other,
                std::string_view word, const std::stop_token& stop) const;

  const OutlineCache& outlines() const { return outlines_; }

  /// Remembers where code that left its file has gone, to spare a scan of the workspace. The key is
  /// the caller's own, and an empty path means that a scan found nothing.
  void remember_move(const std::string& key, const std::filesystem::path& to) const;
  std::optional<std::filesystem::path> known_move(const std::string& key) const;

 private:
  struct Evidence {
    PerRun<std::map<StringId, FileEvidence>> files;
    /// The recorded paths that define a function, by its spelled name.
    boost::unordered_flat_map<std::string, std::vector<StringId>> homes;
    std::map<FunctionId, StringId> declaring_files;
  };
  /// The local files, now gone, that recorded paths once named.
  using FormerFiles = std::map<StringId, std::filesystem::path>;

  const Evidence& all_evidence(const std::stop_token& stop) const;
  std::vector<Repository> repositories() const;
  const FormerFiles& former(const std::stop_token& stop) const;
  const std::vector<std::string>& named_commits(Run run) const;
  bool may_have_been_renamed(StringId path) const;
  std::optional<SourceVersion> on_disk(const std::filesystem::path& file) const;
  bool was_just_recorded(Run run, const SourceVersion& version) const;
  const std::optional<BuildPeriod>& old_build(Run run, const std::stop_token& stop) const;
  RecordedFile search(Run run, StringId path, const FileEvidence& evidence,
                      std::optional<BuildPeriod> old_build) const;
  std::string search_repository(Run run, const std::filesystem::path& home,
                                const std::string& searched, VersionSearch& search) const;
  std::string remedy_for(const std::filesystem::path& home) const;
  std::optional<SourceVersion> at_named_revision(Run run, RecordedFile& file) const;

  Request request_;
  SourceFiles files_;
  /// The own files as they were when the profile was opened.
  std::map<std::filesystem::path, SourceVersion> first_seen_;
  mutable Memo<std::monostate, Evidence> evidence_;
  mutable Memo<std::monostate, FormerFiles> former_;
  mutable Memo<Run, std::vector<std::string>> named_commits_;
  mutable Memo<Run, std::optional<BuildPeriod>> old_builds_;
  mutable Memo<std::pair<Run, StringId>, RecordedFile> recorded_files_;
  mutable Memo<std::string, bool> twins_;
  OutlineCache outlines_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::filesystem::path> moves_;
};

}  // namespace emberline
