#include "core/locate/matching.h"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "core/base/text.h"
#include "core/locate/toolchains.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// The recorded folder and the local folder that a match implies are the same. A match of
/// `/build/src/a.c` with `/ws/src/a.c` implies that `/build` is `/ws`.
struct Roots {
  std::string recorded;
  fs::path local;

  auto operator<=>(const Roots&) const = default;
};

/// A local file that a recorded path may name.
struct Match {
  const LocalFile* file = nullptr;
  /// How many trailing components the two paths share.
  std::size_t length = 0;
  Roots roots;

  /// Like `length`, but without the search root and the folders above it, whose names can agree
  /// only by chance.
  std::size_t length_in_root() const { return std::min(length, file->depth); }
};

/// The evidence for one `Roots`: the matches to the user's own files that imply it.
struct Support {
  /// The matched files without their extensions, so that `util.h` and `util.c` count once.
  std::set<fs::path> files;
  /// The greatest `Match::length` among those matches.
  std::size_t longest = 0;

  auto strength() const { return std::pair(files.size(), longest); }
};

/// Counts the trailing components that the paths share. The base names are taken to be equal: the
/// caller looked the file up by name, and a JVM class's file may have another extension. Python's
/// `site-packages` and `dist-packages` count as equal too.
std::size_t common_length(const RecordedPath& path, const LocalFile& file) {
  const auto same = [&](const std::string& part, const std::string& name) {
    return path.same_name(part, name) ||
           (part.ends_with("-packages") && name.ends_with("-packages"));
  };
  const auto differs = std::mismatch(path.parts.rbegin() + 1, path.parts.rend(),
                                     file.parts.rbegin() + 1, file.parts.rend(), same);
  return static_cast<std::size_t>(differs.first - path.parts.rbegin());
}

Match match(const RecordedPath& path, const LocalFile& file) {
  Match found{&file, common_length(path, file)};
  RecordedPath above = path;
  above.parts.resize(path.parts.size() - found.length_in_root());
  found.roots = {path.any_case ? to_lower(above.text()) : above.text(), file.path};
  for (std::size_t up = 0; up < found.length_in_root(); ++up) {
    found.roots.local = found.roots.local.parent_path();
  }
  return found;
}

/// Whether the two paths share enough components to name the same file, given their origins.
bool is_plausible(const RecordedPath& path, const Match& found) {
  const LocalFile& file = *found.file;
  if (is_class_path(path)) return is_in_package(file, path);
  // A library's file in the workspace must be matched at least from the library's name on.
  if (found.length < file.inner) return false;
  const bool from_root = found.length >= file.depth;
  if (file.inner > 0 && found.length == 1 && path.parts.size() > 1) return false;
  // An installed package may be a copy of the user's code, if it lies where Python imports from.
  if (path.origin == Origin::python_package && file.own()) {
    return found.length >= path.least_match && (from_root || is_python_root(found.roots.local));
  }
  // A module beside a Python script hides the standard module of the same name.
  const bool shadows = path.origin == Origin::python_standard && !path.absolute;
  if (from_root && (shadows || !file.in_workspace) && found.length >= path.inner) return true;
  return found.length >= path.least_match;
}

using Candidates = std::vector<const LocalFile*>;

/// Returns the plausible matches of the best rank, with one match for each real file. A longer
/// suffix ranks first, then a base name in the same letter case, then a file in the workspace.
std::vector<Match> best_matches(const RecordedPath& path, const Candidates& candidates) {
  using Rank = std::tuple<std::size_t, bool, bool>;
  std::map<Rank, Candidates, std::greater<>> ranked;
  for (const LocalFile* file : candidates) {
    const bool same_case = file->parts.back() == path.parts.back();
    if (!same_case && !path.any_case && !is_class_path(path)) continue;
    ranked[{common_length(path, *file), same_case, file->in_workspace}].push_back(file);
  }
  // A larger tie counts as no match, since no user could choose among so many files.
  constexpr std::size_t kLargestTie = 200;
  std::vector<Match> best;
  for (auto rank = ranked.begin(); rank != ranked.end() && best.empty(); ++rank) {
    if (std::get<0>(rank->first) < std::min(path.least_match, path.inner)) break;
    std::set<std::basic_string_view<std::filesystem::path::value_type>> seen;
    for (const LocalFile* file : rank->second) {
      Match found = match(path, *file);
      if (is_plausible(path, found) && seen.insert(file->real.native()).second) {
        best.push_back(std::move(found));
      }
      if (best.size() > kLargestTie) return {};
    }
  }
  return best;
}

/// Finds the best matches for a recorded path. A workspace may have thousands of files named
/// `src/index.js`, so files are indexed by each suffix of their paths, and the longest is tried
/// first.
class FileIndex {
 public:
  explicit FileIndex(const FilesByName& files) {
    for (const auto& [name, named] : files) {
      for (const LocalFile& file : named) {
        const std::size_t longest = named.size() > 1 ? file.parts.size() : 1;
        std::size_t suffix = 0;
        for (std::size_t length = 1; length <= longest; ++length) {
          const auto [entry, is_new] =
              longer_.try_emplace({suffix, key_of(file.parts, length)}, files_.size());
          if (is_new) files_.emplace_back();
          files_[suffix = entry->second].push_back(&file);
        }
      }
    }
  }

  std::vector<Match> find(const RecordedPath& path) {
    if (is_class_path(path)) return best_matches(path, named(class_file_names(path)));
    std::vector<std::size_t> suffixes{0};
    while (suffixes.size() <= path.parts.size()) {
      const auto found = longer_.find({suffixes.back(), key_of(path.parts, suffixes.size())});
      if (found == longer_.end()) break;
      suffixes.push_back(found->second);
    }
    for (std::size_t length = suffixes.size() - 1; length > 0; --length) {
      std::vector<Match> best = among(suffixes[length], length, path);
      if (!best.empty() && best.front().length >= length) return best;
    }
    return {};
  }

 private:
  /// The component that makes a suffix this long. Those that `common_length` may take for equal
  /// have one key.
  static std::string key_of(const PathParts& parts, std::size_t length) {
    const std::string& part = parts[parts.size() - length];
    return length > 1 && part.ends_with("-packages") ? "-packages" : to_lower(part);
  }

  /// Many paths may fail in the same way among the same many files, so that is remembered.
  std::vector<Match> among(std::size_t suffix, std::size_t length, const RecordedPath& path) {
    constexpr std::size_t kMany = 200;
    const Candidates& candidates = files_[suffix];
    if (candidates.size() <= kMany) return best_matches(path, candidates);
    const Attempt attempt{suffix,           join_parts(std::span(path.parts).last(length)),
                          path.origin,      path.inner,
                          path.least_match, path.any_case,
                          path.absolute,    path.parts.size() == 1};
    if (fruitless_.contains(attempt)) return {};
    std::vector<Match> best = best_matches(path, candidates);
    if (best.empty()) fruitless_.insert(attempt);
    return best;
  }

  Candidates named(const std::vector<std::string>& names) const {
    Candidates all;
    for (const std::string& name : names) {
      const auto found = longer_.find({0, to_lower(name)});
      if (found == longer_.end()) continue;
      all.insert(all.end(), files_[found->second].begin(), files_[found->second].end());
    }
    return all;
  }

  /// All that `best_matches` reads of a path which matches no longer suffix.
  using Attempt =
      std::tuple<std::size_t, std::string, Origin, std::size_t, std::size_t, bool, bool, bool>;

  /// The files that end in each suffix. Number 0 is the empty suffix.
  std::vector<Candidates> files_ = std::vector<Candidates>(1);
  /// From a suffix and the component before it to that longer suffix.
  std::map<std::pair<std::size_t, std::string>, std::size_t> longer_;
  std::set<Attempt> fruitless_;
};

/// One run of `match_by_suffix`. The constructor finds each path's matches and gathers the evidence
/// for their roots. `run` then uses the evidence to break ties and to reject weak matches.
class Matcher {
 public:
  Matcher(std::vector<Wanted>& wanted, FileIndex files) : wanted_(wanted), matches_(wanted.size()) {
    for (std::size_t at = 0; at < wanted.size(); ++at) {
      const Wanted& one = wanted[at];
      if (one.path.parts.empty()) continue;
      if (!one.certain) {
        matches_[at] = files.find(one.path);
      } else if (one.files.size() == 1) {
        matches_[at] = {match(one.path, one.files.front())};
      }
      for (const Match& found : matches_[at]) {
        if (!found.file->own()) continue;
        Support& support = support_[found.roots];
        support.files.insert(fs::path(found.file->real).replace_extension());
        support.longest = std::max(support.longest, found.length);
      }
    }
  }

  void run() {
    // For each local file, the indices of the recorded paths whose only match it is.
    std::map<fs::path, std::vector<std::size_t>> claims;
    for (std::size_t at = 0; at < wanted_.size(); ++at) {
      break_tie(wanted_[at].path, matches_[at]);
      if (matches_[at].size() != 1) continue;
      const Match& found = matches_[at].front();
      if (found.file->own())
        unambiguous_roots_[found.roots.local].emplace(strength(found.roots), found.roots.recorded);
      claims[found.file->real].push_back(at);
    }
    for (const auto& [file, claimants] : claims) choose_among_claimants(claimants);
    for (std::size_t at = 0; at < wanted_.size(); ++at) {
      if (wanted_[at].certain) continue;
      for (const Match& found : matches_[at]) wanted_[at].files.push_back(*found.file);
    }
  }

 private:
  std::pair<std::size_t, std::size_t> strength(const Roots& roots) const {
    const auto support = support_.find(roots);
    return support == support_.end() ? Support{}.strength() : support->second.strength();
  }

  /// Keeps the matches whose roots have the most supporting files and, among those, prefers a match
  /// that covers the file's whole path below its search root.
  void break_tie(const RecordedPath& path, std::vector<Match>& tied) const {
    // Two bare file names need not come from one folder, so they are no evidence for each other.
    // Python is the exception: its bare names are the modules beside the script.
    if (tied.size() < 2 || (path.parts.size() == 1 && !path.has_extension(".py"))) return;
    const auto rank = [&](const Match& found) {
      return std::pair(strength(found.roots).first,
                       found.length > 1 && found.length >= found.file->depth);
    };
    const auto best = rank(std::ranges::max(tied, {}, rank));
    std::erase_if(tied, [&](const Match& found) { return rank(found) < best; });
  }

  /// Whether a weak match is probably an unrelated file of the same name. A match is weak if it has
  /// at most two components, covers only part of the recorded path, and no other file supports its
  /// roots. It is rejected if the recorded path exists elsewhere on this machine, or if better
  /// evidence says that the local file's folder corresponds to another recorded folder.
  bool is_coincidence(const Wanted& one, const Match& found) const {
    const auto own = strength(found.roots);
    if (own.first > 1 || found.length > 2 || found.length == one.path.parts.size()) return false;
    if (one.exists_elsewhere) return true;
    if (one.path.origin != Origin::project || is_class_path(one.path)) return false;
    const auto contradicts = [&](const fs::path& local, const std::string& recorded) {
      // Two cases are no contradiction. One build can record both relative and absolute paths, and
      // a container image can hold one recorded folder that was copied from several local ones.
      if (recorded.empty()) return found.roots.local != local && found.length == 1;
      return found.length == 1 || recorded != found.roots.recorded;
    };
    fs::path folder;
    for (const fs::path& part : found.file->path) {
      const auto others = unambiguous_roots_.find(folder /= part);
      if (others == unambiguous_roots_.end()) continue;
      for (const auto& [evidence, recorded] : others->second) {
        if (evidence <= own) break;
        if (contradicts(folder, recorded)) return true;
      }
    }
    return false;
  }

  /// Whether the two recorded paths are spellings of one path, such as `src/a.c` and `/p/src/a.c`.
  static bool is_same_file(const Wanted& one, const Wanted& other) {
    const auto abbreviates = [](const RecordedPath& part, const RecordedPath& whole) {
      return !part.absolute && part.parts.size() <= whole.parts.size() &&
             std::equal(part.parts.rbegin(), part.parts.rend(), whole.parts.rbegin());
    };
    return abbreviates(one.path, other.path) || abbreviates(other.path, one.path) ||
           (one.path.any_case && to_lower(one.path.text()) == to_lower(other.path.text())) ||
           one.path.text() == other.path.text();
  }

  /// Whether `one` is the same file as `other` in a build made in another folder, as happens in a
  /// comparison. It must match at least as well, and the two must have a function in common.
  bool is_other_build(std::size_t one, std::size_t other) const {
    return matches_[one].front().length_in_root() >= matches_[other].front().length_in_root() &&
           std::ranges::any_of(wanted_[one].functions, [&](StringId name) {
             return wanted_[other].functions.contains(name);
           });
  }

  /// Decides among the recorded paths that all match one local file. The best path keeps the file,
  /// as do its other spellings and builds, and the rest become doubtful. If the best path ties with
  /// an unrelated path or is a coincidence, all that are not certain become doubtful.
  void choose_among_claimants(const std::vector<std::size_t>& claimants) {
    const auto rank = [&](std::size_t at) {
      const Match& found = matches_[at].front();
      return std::tuple(wanted_[at].certain, found.length_in_root(), strength(found.roots));
    };
    const std::size_t best = std::ranges::max(claimants, {}, rank);
    const auto agrees = [&](std::size_t at) {
      return wanted_[at].certain || is_same_file(wanted_[at], wanted_[best]) ||
             is_other_build(at, best);
    };
    const bool contested = std::ranges::any_of(
        claimants, [&](std::size_t at) { return rank(at) == rank(best) && !agrees(at); });
    const bool refused = !wanted_[best].certain &&
                         (contested || is_coincidence(wanted_[best], matches_[best].front()));
    for (const std::size_t at : claimants) {
      if (!wanted_[at].certain) wanted_[at].doubtful = refused || !agrees(at);
    }
  }

  std::vector<Wanted>& wanted_;
  /// The remaining matches of each element of `wanted_`.
  std::vector<std::vector<Match>> matches_;
  std::map<Roots, Support> support_;
  /// The roots implied by the paths that match exactly one file, where that is the user's own. For
  /// each local folder, it has the recorded folders with their strength, the strongest first.
  std::map<fs::path,
           std::set<std::pair<std::pair<std::size_t, std::size_t>, std::string>, std::greater<>>>
      unambiguous_roots_;
};

}  // namespace

void match_by_suffix(std::vector<Wanted>& wanted, const FilesByName& files) {
  Matcher(wanted, FileIndex(files)).run();
}

}  // namespace emberline
