#include "core/view/sample_choice.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.h"
#include "core/model/times.h"
#include "core/view/frame_matcher.h"
#include "core/view/label_filter.h"

namespace emberline {
namespace {

/// Keeps the samples whose element of `column` passes. There is no branch on that, since it would
/// be unpredictable.
template <class T, class Passes>
void keep_if(const std::vector<T>& column, Passes passes, SampleChoice& choice) {
  std::ranges::transform(column, choice.kept, choice.kept.begin(),
                         [passes](T item, std::uint8_t kept) {
                           return kept & static_cast<std::uint8_t>(passes(item));
                         });
}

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

  keep_if(
      stacks.samples_through(matches),
      [=](std::uint8_t mark) { return (mark != 0) == keep_matches; }, choice);
  // As in pprof, a sample without frames passes neither kind of filter.
  keep_if(*stacks.of_sample, [](StackId stack) { return stack != StackId::empty; }, choice);
}

using SetMarks = Column<LabelSetId, std::uint8_t>;

void choose_by_sets(const Profile& profile, const SetMarks& marks, bool keep_marked,
                    SampleChoice& choice) {
  keep_if(
      profile.samples.labels, [&](LabelSetId set) { return (marks[set] != 0) == keep_marked; },
      choice);
}

/// Keeps the samples that, for each key that the filters name, match one of that key's filters. If
/// `keep_matches` is false, it drops the samples that match any filter.
void choose_by_filters(const Profile& profile, const std::vector<std::string>& texts,
                       const std::string& field, bool keep_matches, SampleChoice& choice) {
  std::map<std::string, SetMarks> by_key;
  for (const std::string& text : texts) {
    if (text.empty()) continue;
    const LabelFilter filter(profile, text, "view." + field);
    SetMarks& marks = by_key[filter.key()];
    marks.resize(profile.label_sets.all().size());
    bool matched = false;
    for (const LabelSetId set : ids(marks)) {
      if (!filter.matches(profile.label_sets[set])) continue;
      marks[set] = 1;
      matched = true;
    }
    if (!matched) choice.warnings.push_back(matched_nothing(text));
  }
  for (const auto& [key, marks] : by_key) choose_by_sets(profile, marks, keep_matches, choice);
}

void choose_by_thread(const Profile& profile, const View& view, SampleChoice& choice) {
  if (view.threads.empty()) return;
  const Threads threads(profile);
  std::set<std::string_view> known;
  for (const Thread& thread : threads.all) {
    known.insert(thread.id);
    known.insert(thread.name);
  }
  for (const std::string& name : view.threads) {
    if (!known.contains(name)) choice.warnings.push_back(matched_nothing(name));
  }
  const std::set<std::string> wanted(view.threads.begin(), view.threads.end());
  SetMarks marks;
  for (const std::uint32_t index : threads.of) {
    marks.add(wanted.contains(threads.all[index].id) || wanted.contains(threads.all[index].name));
  }
  choose_by_sets(profile, marks, true, choice);
}

void warn_of_absent_keys(const Profile& profile, const std::vector<std::string>& keys,
                         SampleChoice& choice) {
  for (const std::string& key : keys) {
    const std::optional<StringId> id = profile.symbols.strings.find(key);
    const auto has_key = [&](const Label& label) { return label.key == id; };
    if (!key.empty() && std::ranges::none_of(profile.label_sets.labels, has_key)) {
      choice.warnings.push_back("no sample has the label " + quoted_excerpt(key));
    }
  }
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
  SampleChoice choice{.kept = SampleMarks(profile.samples.size(), 1),
                      .hidden_keys = std::vector<bool>(profile.symbols.strings.size())};
  choose_by_frames(stacks, view.focus, "focus", true, choice);
  for (const std::string& pattern : view.also_focus) {
    throw_if_stopped(stop);
    choose_by_frames(stacks, pattern, "alsoFocus", true, choice);
  }
  choose_by_frames(stacks, view.ignore, "ignore", false, choice);
  choose_by_thread(profile, view, choice);
  choose_by_filters(profile, {view.tag_focus}, "tagFocus", true, choice);
  choose_by_filters(profile, {view.tag_ignore}, "tagIgnore", false, choice);
  choose_by_filters(profile, view.keep_labels, "keepLabels", true, choice);
  choose_by_filters(profile, view.drop_labels, "dropLabels", false, choice);
  warn_of_absent_keys(profile, view.tag_root, choice);
  warn_of_absent_keys(profile, view.tag_leaf, choice);
  hide_keys(profile, view.tag_show, "tagShow", false, choice);
  hide_keys(profile, view.tag_hide, "tagHide", true, choice);
  return choice;
}

void drop_samples(const std::vector<bool>& dropped, SampleChoice& choice) {
  for (std::size_t s = 0; s < dropped.size(); ++s) {
    if (dropped[s]) choice.kept[s] = 0;
  }
}

}  // namespace emberline
