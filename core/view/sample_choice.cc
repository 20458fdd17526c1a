#include "core/view/sample_choice.h"

#include <set>

#include "core/base/error.h"
#include "core/model/times.h"
#include "core/view/frame_matcher.h"
#include "core/view/label_filter.h"

namespace emberline {
namespace {

/// Drops the samples that have no matching frame or, if `keep_matches` is false, those that have
/// one.
void choose_by_frames(const Stacks& stacks, const std::string& pattern, const std::string& field,
                      bool keep_matches, SampleChoice& choice) {
  if (pattern.empty()) return;
  const Symbols& symbols = *stacks.symbols;
  FrameMatcher matcher(symbols, pattern, "view." + field);
  Column<LocationId, std::uint8_t> matches(symbols.locations.size());
  for (const LocationId id : ids(matches, 1)) {
    matches[id] = matcher.location(symbols.locations[id]) ? 1 : 0;
  }
  if (!matcher.matched()) choice.warnings.push_back(matched_nothing(pattern));

  const StackTable& table = *stacks.table;
  // Whether each stack contains a match. Callers precede their callees, so one pass is enough.
  Column<StackId, std::uint8_t> seen(table.caller.size());
  for (const StackId stack : ids(seen, 1)) {
    seen[stack] = seen[table.caller[stack]] | matches[table.location[stack]];
  }
  for (std::size_t s = 0; s < choice.kept.size(); ++s) {
    const StackId stack = (*stacks.of_sample)[s];
    // As in pprof, a sample without frames passes neither kind of filter.
    if (stack == StackId::empty || (seen[stack] != 0) != keep_matches) choice.kept[s] = false;
  }
}

/// Drops the samples for which `matches(LabelSetId)` differs from `keep_matches`. `filter` is
/// quoted in the warning if nothing matches.
template <class Matches>
void choose_by_labels(const Profile& profile, const std::string& filter, bool keep_matches,
                      Matches matches, SampleChoice& choice) {
  Column<LabelSetId, std::uint8_t> passes;
  bool matched = false;
  for (const LabelSetId set : profile.label_sets.all()) {
    const bool found = matches(set);
    matched |= found;
    passes.add(found == keep_matches ? 1 : 0);
  }
  if (!matched) choice.warnings.push_back(matched_nothing(filter));
  for (std::size_t s = 0; s < choice.kept.size(); ++s) {
    if (passes[profile.samples.labels[s]] == 0) choice.kept[s] = false;
  }
}

void choose_by_filter(const Profile& profile, const std::string& text, const std::string& field,
                      bool keep_matches, SampleChoice& choice) {
  if (text.empty()) return;
  const LabelFilter filter(profile, text, "view." + field);
  const auto matches = [&](LabelSetId set) { return filter.matches(profile.label_sets[set]); };
  choose_by_labels(profile, text, keep_matches, matches, choice);
}

void choose_by_thread(const Profile& profile, const View& view, SampleChoice& choice) {
  if (view.threads.empty()) return;
  const Threads threads(profile);
  const std::set<std::string> wanted(view.threads.begin(), view.threads.end());
  const auto matches = [&](LabelSetId set) {
    const Thread& thread = threads.all[threads.of[set]];
    return wanted.contains(thread.id) || wanted.contains(thread.name);
  };
  choose_by_labels(profile, join(view.threads, " "), true, matches, choice);
}

void hide_keys(const Profile& profile, const std::string& pattern, const std::string& field,
               bool hide_matches, SampleChoice& choice) {
  if (pattern.empty()) return;
  FrameMatcher matcher(profile.symbols, pattern, "view." + field);
  for (const Label& label : profile.label_sets.labels) {
    if (matcher.text(label.key) == hide_matches) choice.hidden_keys[index_of(label.key)] = true;
  }
  if (!matcher.matched()) choice.warnings.push_back(matched_nothing(pattern));
}

}  // namespace

SampleChoice choose_samples(const Profile& profile, const Stacks& stacks, const View& view,
                            const std::stop_token& stop) {
  SampleChoice choice{.kept = std::vector<bool>(profile.samples.size(), true),
                      .hidden_keys = std::vector<bool>(profile.symbols.strings.size())};
  choose_by_frames(stacks, view.focus, "focus", true, choice);
  for (const std::string& pattern : view.also_focus) {
    throw_if_stopped(stop);
    choose_by_frames(stacks, pattern, "alsoFocus", true, choice);
  }
  choose_by_frames(stacks, view.ignore, "ignore", false, choice);
  choose_by_thread(profile, view, choice);
  choose_by_filter(profile, view.tag_focus, "tagFocus", true, choice);
  choose_by_filter(profile, view.tag_ignore, "tagIgnore", false, choice);
  hide_keys(profile, view.tag_show, "tagShow", false, choice);
  hide_keys(profile, view.tag_hide, "tagHide", true, choice);
  return choice;
}

}  // namespace emberline
