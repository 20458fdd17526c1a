#include "core/history/recorded_code.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/history/declaring_files.h"
#include "core/history/named_commits.h"
#include "core/io/fingerprint.h"
#include "core/io/text_file.h"
#include "core/locate/file_search.h"
#include "core/native/binaries.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Past this, the other files are read when they are first shown.
constexpr std::size_t kMostBytesReadAtOnce = std::size_t{128} << 20;

std::int64_t seconds_of(const FileStamp& stamp) {
  return std::chrono::floor<std::chrono::seconds>(stamp.modified).time_since_epoch().count();
}

std::optional<SourceVersion> read_version(const fs::path& file) {
  const std::optional<FileStamp> stamp = stamp_of(file);
  std::optional<std::string> text = read_source(file);
  if (!stamp || !text) return std::nullopt;
  return SourceVersion{.text = std::make_shared<const std::string>(std::move(*text)),
                       .time = seconds_of(*stamp)};
}

/// The file in the commit that `revision` names, under whatever name it had there.
std::optional<SourceVersion> version_at(const Repository& repository, ObjectReader& objects,
                                        const Commit& commit, const fs::path& file,
                                        const std::stop_token& stop) {
  const std::string path = repository.relative(file);
  std::optional<std::string> text = objects.source(commit.id + ":" + path);
  if (!text) {
    const auto earlier = repository.renamed_from(path, commit, {"HEAD"}, stop);
    if (earlier) text = objects.source(commit.id + ":" + *earlier);
  }
  if (!text) return std::nullopt;
  return SourceVersion{std::make_shared<const std::string>(std::move(*text)), commit.id,
                       commit.subject, commit.time};
}

/// Runs `use_git`. If Git fails, whatever it had found by then is the best answer left.
template <class UseGit>
void ignoring_git_failure(const UseGit& use_git) try {
  use_git();
} catch (const Error& error) {
  if (error.kind() == ErrorKind::cancelled) throw;
}

}  // namespace

RecordedCode::RecordedCode(Request request, SourceFiles files)
    : request_(std::move(request)), files_(std::move(files)) {
  std::size_t bytes = 0;
  for (const StringId path : files_.own_files()) {
    if (bytes > kMostBytesReadAtOnce || request_.closed.stop_requested()) break;
    if (const auto version = read_version(files_.local_file(path))) {
      bytes += version->text->size();
      first_seen_.emplace(files_.local_file(path), *version);
    }
  }
}

const RecordedCode::Evidence& RecordedCode::all_evidence(const std::stop_token& stop) const {
  return evidence_.get({}, stop, [&] {
    Evidence all{gather_evidence(profile(), request_.closed)};
    for (const Run run : runs()) {
      const SourceChecksums& checksums = request_.runs[run].source_checksums;
      for (auto& [path, file] : all.files[run]) {
        const auto checksum = checksums.find(profile().symbols.strings[path]);
        if (checksum != checksums.end()) file.checksum = checksum->second;
        for (const auto& [id, function] : file.functions) {
          if (!function.is_defined_here || function.name.word.empty()) continue;
          std::vector<StringId>& homes = all.homes[function.name.word];
          if (std::ranges::count(homes, path) == 0) homes.push_back(path);
        }
      }
    }
    if (profile().metadata.format.starts_with("perf")) {
      std::map<StringId, SharedText> texts;
      for (const StringId path : files_.own_files()) {
        const auto seen = first_seen_.find(files_.local_file(path));
        if (seen != first_seen_.end()) texts.emplace(path, seen->second.text);
      }
      all.declaring_files = find_declaring_files(profile().symbols, texts);
    }
    return all;
  });
}

const std::map<FunctionId, StringId>& RecordedCode::declaring_files(
    const std::stop_token& stop) const {
  return all_evidence(stop).declaring_files;
}

StringId RecordedCode::file_of_function(FunctionId function, const std::stop_token& stop) const {
  const auto found = declaring_files(stop).find(function);
  return found != declaring_files(stop).end() ? found->second
                                              : profile().symbols.functions[function].file;
}

const std::map<StringId, FileEvidence>& RecordedCode::evidence(Run run,
                                                               const std::stop_token& stop) const {
  return all_evidence(stop).files[run];
}

std::span<const StringId> RecordedCode::homes_of(std::string_view word,
                                                 const std::stop_token& stop) const {
  const auto& homes = all_evidence(stop).homes;
  const auto found = homes.find(std::string(word));
  return found == homes.end() ? std::span<const StringId>() : found->second;
}

bool RecordedCode::may_have_been_renamed(StringId path) const {
  const Resolution& resolution = files_.resolution(path);
  return resolution.file.empty() && resolution.may_be_own;
}

/// The repositories of the workspace's folders and of the user's own files.
std::vector<Repository> RecordedCode::repositories() const {
  std::set<fs::path> places;
  for (const fs::path& folder : request_.folders) places.insert(real_path(folder));
  for (const StringId path : files_.own_files())
    places.insert(files_.local_file(path).parent_path());
  std::vector<Repository> all;
  for (const fs::path& place : places) {
    std::optional<Repository> found = Repository::around(place, request_.binaries.options);
    if (found && std::ranges::count(all, found->root(), &Repository::root) == 0)
      all.push_back(std::move(*found));
  }
  return all;
}

const RecordedCode::FormerFiles& RecordedCode::former(const std::stop_token& stop) const {
  return former_.get({}, stop, [&] {
    std::set<fs::path> gone;
    for (const Repository& repository : repositories()) {
      ignoring_git_failure([&] {
        gone.merge(former_files(
            repository,
            {request_.runs[Run::main].recorded_at, request_.runs[Run::baseline].recorded_at},
            request_.closed));
      });
    }
    return find_former_sources(profile().symbols, files_, request_.folders, request_.paths, gone,
                               request_.closed);
  });
}

bool RecordedCode::knows_own_files() const {
  const auto is_missing = [&](const auto& entry) { return may_have_been_renamed(entry.first); };
  return former_.known({}) != nullptr || std::ranges::none_of(files_.resolutions(), is_missing);
}

std::vector<StringId> RecordedCode::own_files(const std::stop_token& stop) const {
  std::vector<StringId> own;
  for (const auto& [path, resolution] : files_.resolutions()) {
    const auto is_kept = [&, id = path](Run run) {
      return request_.kept[run]->find(profile().symbols.strings[id]).has_value();
    };
    if (resolution.own || (may_have_been_renamed(path) &&
                           (former(stop).contains(path) || std::ranges::any_of(runs(), is_kept)))) {
      own.push_back(path);
    }
  }
  return own;
}

const std::vector<std::string>& RecordedCode::named_commits(Run run) const {
  return named_commits_.get(run, request_.closed, [&] {
    const Symbols& symbols = profile().symbols;
    std::vector<std::string> named = commits_named_by_run(profile(), run, request_.runs[run]);
    if (!symbols.strings.find("runtime.goexit") && !symbols.strings.find("runtime.main") &&
        !symbols.strings.find("testing.(*B).runN")) {
      return named;
    }
    // The run's program is the binary that holds its Go code.
    for (const auto& [path, file] : evidence(run, request_.closed)) {
      if (file.frames.empty() || !symbols.strings[path].ends_with(".go")) continue;
      const MappingId mapping = symbols.location_of(file.frames.front()).mapping;
      if (mapping == MappingId::none) break;
      const auto binary =
          native::BinaryFinder(symbols, request_.binaries, request_.closed).find(mapping);
      const std::optional<FileStamp> built = binary ? stamp_of(binary->code.path) : std::nullopt;
      // Without a build id, a program that is newer than the profile may be another build.
      if (built && (symbols.mappings[mapping].build_id != StringId::empty ||
                    seconds_of(*built) <= request_.runs[run].recorded_at)) {
        named.push_back(commit_of_go_program(binary->code.path, request_.closed));
      }
      break;
    }
    std::erase(named, "");
    return named;
  });
}

std::optional<SourceVersion> RecordedCode::on_disk(const fs::path& file) const {
  const auto seen = first_seen_.find(file);
  if (seen != first_seen_.end()) return seen->second;
  return file.empty() ? std::nullopt : read_version(file);
}

const RecordedFile* RecordedCode::find(Run run, StringId path, const std::stop_token& stop) const {
  const auto& all = evidence(run, stop);
  const auto evidence = all.find(path);
  if (evidence == all.end()) return nullptr;
  const bool has_history =
      files_.resolution(path).in_searched_folder || may_have_been_renamed(path);
  const std::optional<BuildPeriod> period = has_history ? old_build(run, stop) : std::nullopt;
  const RecordedFile& file = recorded_files_.get(
      {run, path}, stop, [&] { return search(run, path, evidence->second, period); });
  return file.text ? &file : nullptr;
}

/// One file's few sampled lines often fit many versions, and the date of the recording then
/// decides. That misleads if an old build ran. So the files that have surely changed are searched
/// first, and if they turn out to have been out of date, their commits give the date for all
/// others.
const std::optional<BuildPeriod>& RecordedCode::old_build(Run run,
                                                          const std::stop_token& stop) const {
  constexpr std::size_t kMostJudged = 32;
  constexpr int kMostSearched = 4;
  return old_builds_.get(run, stop, [&] {
    std::optional<BuildPeriod> period;
    if (!request_.versions.revision_of(run).empty()) return period;
    std::vector<std::pair<StringId, const FileEvidence*>> own;
    for (const auto& [path, file] : evidence(run, request_.closed)) {
      if (files_.resolution(path).own) own.emplace_back(path, &file);
    }
    std::ranges::stable_sort(own, std::greater(),
                             [](const auto& one) { return one.second->frames.size(); });
    own.resize(std::min(own.size(), kMostJudged));
    int searches = 0;
    for (const auto& entry : own) {
      const fs::path& local = files_.local_file(entry.first);
      const std::optional<SourceVersion> disk = on_disk(local);
      if (!disk || fit_version(*entry.second, *disk, local.string()).fit.verdict !=
                       Fit::Verdict::contradicted)
        continue;
      const RecordedFile& found = recorded_files_.get({run, entry.first}, request_.closed, [&] {
        return search(run, entry.first, *entry.second, period);
      });
      if (found.old_build && (!period || found.old_build->last >= period->first)) {
        period = {std::max(found.old_build->first, period ? period->first : 0),
                  found.old_build->last};
      }
      if (++searches == kMostSearched) break;
    }
    return period;
  });
}

const RecordedFile* RecordedCode::find_known(Run run, StringId path) const {
  const RecordedFile* const file = recorded_files_.known({run, path});
  return file != nullptr && file->text ? file : nullptr;
}

/// A file that was saved while the program ran is not what it was built from.
bool RecordedCode::was_just_recorded(Run run, const SourceVersion& version) const {
  return run == Run::main && request_.versions.just_recorded &&
         version.time <= request_.runs[run].recorded_at;
}

RecordedFile RecordedCode::search(Run run, StringId path, const FileEvidence& evidence,
                                  std::optional<BuildPeriod> old_build) const {
  const std::string_view recorded = profile().symbols.strings[path];
  const Resolution& resolution = files_.resolution(path);
  const bool is_missing = may_have_been_renamed(path);
  RecordedFile file{.home = resolution.file};
  const std::optional<SourceVersion> disk = on_disk(file.home);
  const auto with = [&](FittedVersion version) {
    static_cast<FittedVersion&>(file) = std::move(version);
    return file;
  };
  const std::string name = file.home.empty() ? std::string(recorded) : file.home.string();
  // An installed library has no history, and is not edited.
  if (!resolution.in_searched_folder && !is_missing) {
    return disk ? with(fit_version(evidence, *disk, name)) : file;
  }

  KeptTexts& store = *request_.kept[run];
  const std::optional<KeptText> kept = store.find(recorded);
  std::optional<FittedVersion> kept_version;
  if (kept) kept_version = fit_version(evidence, kept->version, name);
  // Only evidence can show that a text which was kept for another file belongs to this one.
  if (kept && !is_missing && kept->home != checksum_of(name) && !kept_version->fit.fits())
    kept_version.reset();
  file.is_settled = kept_version && kept->is_settled;
  if (file.is_settled && request_.versions.revision_of(run).empty()) return with(*kept_version);

  if (is_missing && former(request_.closed).contains(path)) {
    file.home = former(request_.closed).at(path);
  }
  if (const auto named = at_named_revision(run, file)) {
    file.is_named = file.is_settled = true;
    return with(fit_version(evidence, *named, name));
  }
  if (file.is_settled) return with(*kept_version);

  VersionSearch search(evidence, name, request_.runs[run].recorded_at, old_build);
  if (kept_version) search.offer(*kept_version);
  if (disk) search.offer(*disk);
  std::optional<FittedVersion> best = search.result();
  std::string searched = kept_version ? kept->searched : "";
  file.is_settled =
      best && was_just_recorded(run, *best) && best->fit.verdict != Fit::Verdict::contradicted;
  if (!file.is_settled && !file.home.empty()) {
    searched = search_repository(run, file.home, searched, search);
    best = search.result();
    file.is_settled = !searched.empty() && best && best->fit.fits();
  }
  if (!best) return file;
  if (best->fit.verdict == Fit::Verdict::contradicted && !file.home.empty())
    file.remedy = remedy_for(file.home);
  store.keep(recorded, {*best, checksum_of(name), file.is_settled, searched});
  return with(std::move(*best));
}

/// Offers `search` the versions in Git, unless the repository is in the state `searched`. Returns
/// its state, or nothing if it could not be searched.
std::string RecordedCode::search_repository(Run run, const fs::path& home,
                                            const std::string& searched,
                                            VersionSearch& search) const {
  const std::stop_token& stop = request_.closed;
  const auto repository = Repository::around(home, request_.binaries.options);
  std::string state;
  if (!repository) return state;
  ignoring_git_failure([&] {
    const std::string now = checksum_of(repository->state(stop));
    ObjectReader objects(*repository, stop);
    if (now != searched) {
      for (const std::string& hash : named_commits(run)) {
        const std::optional<Commit> commit = objects.commit(hash);
        const auto version =
            commit ? version_at(*repository, objects, *commit, home, stop) : std::nullopt;
        if (version) search.offer_named(*version);
      }
    }
    if (now != searched && !search.has_named_answer()) {
      FileHistory history(*repository, objects, repository->relative(home), search.built_at(),
                          stop);
      search.search(history, objects);
    }
    state = now;
  });
  return state;
}

std::string RecordedCode::remedy_for(const fs::path& home) const {
  const ToolOptions& options = request_.binaries.options;
  if (!find_tool({"git"}, options))
    return "Git's history was not searched: " + why_no_tool("git", options) + ".";
  const auto repository = Repository::around(home, options);
  if (!repository) return "The file is not in a Git repository, so it has no history to search.";
  bool is_shallow = false;
  ignoring_git_failure([&] { is_shallow = repository->is_shallow(request_.closed); });
  return is_shallow ? "This clone is shallow; after git fetch --unshallow, open the profile again."
                    : "That version may never have been committed, or may not have been fetched.";
}

std::optional<SourceVersion> RecordedCode::at_named_revision(Run run, RecordedFile& file) const {
  const std::string& revision = request_.versions.revision_of(run);
  if (revision.empty() || file.home.empty()) return std::nullopt;
  std::optional<SourceVersion> version;
  std::string_view why = "Git cannot be used on this file";
  if (const auto repository = Repository::around(file.home, request_.binaries.options)) {
    ignoring_git_failure([&] {
      ObjectReader objects(*repository, request_.closed);
      const std::optional<Commit> commit = objects.commit(revision);
      why = commit ? "it does not have this file" : "this file's repository does not have it";
      if (commit) version = version_at(*repository, objects, *commit, file.home, request_.closed);
    });
  }
  if (!version)
    file.problem =
        fmt::format("The revision {} is not used, because {}.", quoted_excerpt(revision), why);
  return version;
}

VersionOptions RecordedCode::with_hashes(VersionOptions versions,
                                         const std::stop_token& stop) const {
  for (const Run run : kRuns) {
    std::string& revision = run == Run::main ? versions.revision : versions.base_revision;
    if (revision.empty()) continue;
    const char* const field = run == Run::main ? "revision" : "baseRevision";
    if (run == Run::baseline && !profile().is_comparison()) {
      throw bad_field(field, "the profile has no baseline");
    }
    const std::vector<Repository> all = repositories();
    const bool exists = std::ranges::any_of(all, [&](const Repository& repository) {
      const std::optional<Commit> commit = ObjectReader(repository, stop).commit(revision);
      if (commit) revision = commit->id;
      return commit.has_value();
    });
    if (exists) continue;
    if (!find_tool({"git"}, request_.binaries.options)) {
      throw bad_field(field,
                      "a revision needs Git, and " + why_no_tool("git", request_.binaries.options));
    }
    throw bad_field(field, all.empty() ? "the source files are not in a Git repository"
                                       : "Git has no revision " + quoted_excerpt(revision) +
                                             "; it may need to be fetched");
  }
  return versions;
}

void RecordedCode::keep_own_texts() const {
  for (const StringId path : files_.own_files()) {
    const auto seen = first_seen_.find(files_.local_file(path));
    if (seen == first_seen_.end()) continue;
    const std::string name = seen->first.string();
    for (const Run run : runs()) {
      throw_if_stopped(request_.closed);
      const auto& all = evidence(run, request_.closed);
      const std::string_view recorded = profile().symbols.strings[path];
      if (!all.contains(path) || request_.kept[run]->find(recorded)) continue;
      if (fit_version(all.at(path), seen->second, name).fit.verdict == Fit::Verdict::contradicted)
        continue;
      const bool is_settled = was_just_recorded(run, seen->second);
      request_.kept[run]->keep_if_new(recorded, {seen->second, checksum_of(name), is_settled});
    }
  }
}

bool RecordedCode::had_twin(const RecordedFile& file, Run run, const fs::path& other,
                            std::string_view word, const std::stop_token& stop) const {
  const std::string key =
      fmt::format("twin {} {} {} {}", file.commit, word, file.home.string(), other.string());
  return twins_.get(key, stop, [&] {
    bool is_twin = false;
    const auto repository = Repository::around(other, request_.binaries.options);
    if (!repository) {
      // A file that has not been written since the recording cannot have been given a
      // function.
      const std::optional<FileStamp> stamp = stamp_of(other);
      const std::optional<std::string> text = word.empty() ? std::nullopt : read_source(other);
      is_twin = stamp && text && seconds_of(*stamp) < request_.runs[run].recorded_at &&
                !Outline(*text, other.string()).declarations_of(word).empty();
      return is_twin;
    }
    ignoring_git_failure([&] {
      ObjectReader objects(*repository, request_.closed);
      const auto has_code = [&](const fs::path& path) {
        const auto text = objects.source((file.commit.empty() ? "HEAD" : file.commit) + ":" +
                                         repository->relative(path));
        return text &&
               (word.empty() || !Outline(*text, path.string()).declarations_of(word).empty());
      };
      is_twin = has_code(other) && !file.home.empty() && has_code(file.home);
    });
    return is_twin;
  });
}

void RecordedCode::remember_move(const std::string& key, const fs::path& to) const {
  const std::scoped_lock lock(mutex_);
  moves_[key] = to;
}

std::optional<fs::path> RecordedCode::known_move(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = moves_.find(key);
  return found == moves_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace emberline
