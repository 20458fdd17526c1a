#include "core/history/named_commits.h"

#include <algorithm>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/history/words.h"
#include "core/io/input.h"
#include "core/model/comments.h"

namespace emberline {
namespace {

constexpr std::size_t kMostNamedCommits = 8;

bool is_commit_hash(std::string_view word) {
  return word.size() >= 7 && word.size() <= 64 &&
         word.find_first_not_of("0123456789abcdef") == npos;
}

bool speaks_of_commit(std::string_view text) {
  const std::string lower = to_lower(text);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"commit", "rev", "git", "vcs", "sha", "version"},
      [&](std::string_view part) { return lower.find(part) != npos; });
}

void add_hashes(std::string_view text, bool is_about_commit, std::vector<std::string>& hashes) {
  constexpr std::size_t kFullHash = 40;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::string_view word = first_word(text.substr(at));
    at += word.size();
    // `git describe` writes `v1.2-14-g1a2b3c4`.
    if (word.starts_with('g')) word.remove_prefix(1);
    if (is_commit_hash(word) && (is_about_commit || word.size() == kFullHash) &&
        hashes.size() < kMostNamedCommits && std::ranges::count(hashes, word) == 0) {
      hashes.emplace_back(word);
    }
  }
}

/// A branch has moved on since, so a ref counts only if the repository has a tag of that name. The
/// text comes from a server, and Git must find nothing in it but a name.
std::optional<std::string> tag_in(std::string ref) {
  static const Regex kName(R"(\w+([-./+]\w+)*)", "");
  if (!kName.matches_whole(ref)) return std::nullopt;
  return ref.starts_with("refs/tags/") ? ref : ref.insert(0, "refs/tags/");
}

}  // namespace

std::vector<std::string> commits_named_by_run(const Profile& profile, Run run,
                                              const RunFacts& facts) {
  std::vector<std::string> hashes;
  for (const std::string& comment : facts.comments) {
    // A warning lists the commits of a profile that mixes several.
    if (!comment.starts_with(kWarningComment))
      add_hashes(comment, speaks_of_commit(comment), hashes);
  }
  if (const auto tag = tag_in(find_comment(facts.comments, kGitRefComment).value_or("")))
    hashes.push_back(*tag);
  const StringPool& strings = profile.symbols.strings;
  for (const LabelSetId set : profile.label_sets.all()) {
    const auto labels = profile.label_sets[set];
    const bool is_baseline = std::ranges::any_of(
        labels, [&](const Label& label) { return strings[label.key] == kBaseLabel; });
    if (is_baseline != (run == Run::baseline)) continue;
    for (const Label& label : labels) {
      if (speaks_of_commit(strings[label.key])) add_hashes(strings[label.text], true, hashes);
    }
  }
  return hashes;
}

std::string commit_of_go_program(const std::filesystem::path& program,
                                 const std::stop_token& stop) {
  // The settings are lines of text: `build\tvcs.revision=HASH`, then the time, then `vcs.modified`.
  constexpr std::string_view kKey = "\nbuild\tvcs.revision=";
  constexpr std::size_t kSettingsSize = 256;
  Input in(open_file(program), stop);
  for (std::string_view window; (window = in.peek(2 * kSettingsSize)).size() > kKey.size();) {
    const std::size_t at = window.find(kKey);
    if (at == npos) {
      in.skip(window.size() - kKey.size());
      continue;
    }
    in.skip(at + kKey.size());
    const std::string_view settings = in.peek(kSettingsSize).substr(0, kSettingsSize);
    if (!is_commit_hash(first_word(settings))) continue;
    return settings.find("vcs.modified=true") == npos ? std::string(first_word(settings)) : "";
  }
  return {};
}

}  // namespace emberline
