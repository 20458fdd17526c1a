#include "tests/core/view/naive.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "core/symbols/names.h"

namespace emberline::test::naive {
namespace {

using Frames = std::vector<Frame>;

bool has_letter(const std::string& pattern, const std::string& text) {
  return text.size() == 1 && pattern.find(text) != std::string::npos;
}

auto matching(const std::string& pattern) {
  return [&pattern](const Frame& f) {
    return has_letter(pattern, f.name) || has_letter(pattern, f.file) ||
           has_letter(pattern, f.binary);
  };
}

auto holds(const std::string& pattern) {
  return [&](const Location& location) { return std::ranges::any_of(location, matching(pattern)); };
}

std::vector<Location> with_labels(const View& view, const Sample& sample) {
  std::vector<Location> stack = sample.stack;
  const Location label_frame{{sample.label, "k"}};
  stack.insert(stack.begin(), view.tag_root.size(), label_frame);
  stack.insert(stack.end(), view.tag_leaf.size(), label_frame);
  return stack;
}

/// Whether a sample passes the patterns and the filters on labels and threads.
bool is_chosen(const View& view, const Sample& sample) {
  const std::vector<Location> stack = with_labels(view, sample);
  if (!view.focus.empty() && std::ranges::none_of(stack, holds(view.focus))) return false;
  for (const std::string& pattern : view.also_focus) {
    if (std::ranges::none_of(stack, holds(pattern))) return false;
  }
  if (!view.ignore.empty() && (stack.empty() || std::ranges::any_of(stack, holds(view.ignore))))
    return false;
  const auto is_labelled = [&](const std::string& filter) {
    return has_letter(filter, sample.label);
  };
  if (!view.tag_focus.empty() && !is_labelled(view.tag_focus)) return false;
  if (!view.keep_labels.empty() && std::ranges::none_of(view.keep_labels, is_labelled))
    return false;
  if (is_labelled(view.tag_ignore) || std::ranges::any_of(view.drop_labels, is_labelled))
    return false;
  const auto is_idle = [](const Location& l) {
    return std::ranges::count(l, "(idle)", &Frame::name) > 0;
  };
  if (view.drop_idle && std::ranges::any_of(sample.stack, is_idle)) return false;
  return view.threads.empty() || std::ranges::count(view.threads, sample.thread) > 0;
}

/// Applies pprof's filters on frames. The result is absent if the sample is dropped.
std::optional<Frames> filter(const View& view, std::vector<Location> stack) {
  for (Location& location : stack) {
    std::erase_if(location, [&](const Frame& f) { return f.is_native && !view.native_frames; });
    std::erase_if(location, matching(view.hide));
    if (!view.show.empty()) std::erase_if(location, std::not_fn(matching(view.show)));
  }
  std::erase_if(stack, [](const Location& location) { return location.empty(); });
  if (!view.show_from.empty()) {
    stack.erase(stack.begin(), std::ranges::find_if(stack, holds(view.show_from)));
    for (Location& location : stack) {
      const auto first = std::ranges::find_if(location, matching(view.show_from));
      if (first != location.end()) location.erase(location.begin(), first);
    }
  }
  if (stack.empty() && !(view.hide + view.show + view.show_from).empty()) return {};

  std::size_t length = stack.size();
  for (std::size_t i = 0; i < stack.size(); ++i) {
    const auto last = std::find_if(stack[i].rbegin(), stack[i].rend(), [&](const Frame& f) {
      return has_letter(view.prune_from, f.name);
    });
    if (last == stack[i].rend()) continue;
    stack[i].erase(last.base(), stack[i].end());
    length = i + 1;
  }
  stack.resize(length);

  Frames frames;
  for (const Location& l : stack)
    frames.insert(frames.end(), l.begin(), view.no_inlines ? l.begin() + 1 : l.end());
  return frames;
}

/// The name of the frame's group. It is empty if the frame joins none.
std::string group_of(const View& view, const Frame& frame) {
  for (const std::string& rule : view.groups) {
    if (matching(rule)(frame)) return rule.substr(rule.size() - 1);
  }
  if (view.group_by == GroupBy::package) return package_of(frame.name, frame.file, frame.binary);
  return view.group_by == GroupBy::module ? frame.binary : "";
}

Frames group(const View& view, const Frames& frames) {
  Frames grouped;
  std::string callers_group;
  for (const Frame& frame : frames) {
    const std::string name = group_of(view, frame);
    if (name.empty() || name != callers_group) {
      grouped.push_back(name.empty() || view.keep_entry ? frame : Frame{"[" + name + "]"});
    }
    callers_group = name;
  }
  return grouped;
}

Frames without_recursion(Recursion which, const Frames& frames) {
  Frames result;
  for (const Frame& frame : frames) {
    const auto from = which == Recursion::all                         ? result.begin()
                      : which == Recursion::direct && !result.empty() ? result.end() - 1
                                                                      : result.end();
    const auto same = [&](const Frame& f) { return f.name == frame.name && f.file == frame.file; };
    result.erase(std::find_if(from, result.end(), same), result.end());
    result.push_back(frame);
  }
  return result;
}

Frames transform(const View& view, Frames frames) {
  const auto collapsed = std::ranges::find_if(frames, matching(view.collapse));
  if (collapsed != frames.end()) frames.erase(collapsed + 1, frames.end());
  if (view.only_my_code && !frames.empty()) {
    std::erase_if(frames, [](const Frame& frame) { return frame.file != "x"; });
    if (frames.empty()) frames = {{"[external code]"}};
  }
  return without_recursion(view.collapse_recursion, group(view, frames));
}

auto is_of(const ExactRow& row) {
  return [&row](const Frame& f) {
    return row.name.value_or(f.name) == f.name && row.defined_in.value_or(f.file) == f.file &&
           row.line.value_or(f.line) == f.line;
  };
}

bool chooses_samples(const RowFilter& filter) {
  return filter.action == RowAction::focus || filter.action == RowAction::ignore;
}

/// Applies a row filter. The result is false if the sample is dropped.
bool apply_to(const RowFilter& filter, Frames& frames) {
  const auto first = std::ranges::find_if(frames, is_of(filter.row));
  if (first == frames.end())
    return filter.action != RowAction::focus && filter.action != RowAction::show_from;
  if (filter.action == RowAction::show_from) frames.erase(frames.begin(), first);
  if (filter.action == RowAction::collapse) frames.erase(first + 1, frames.end());
  if (filter.action == RowAction::hide) {
    std::erase_if(frames, is_of(filter.row));
    const auto same_group = [](const Frame& a, const Frame& b) {
      return a.name.starts_with('[') && a.name == b.name;
    };
    frames.erase(std::unique(frames.begin(), frames.end(), same_group), frames.end());
  }
  return filter.action != RowAction::ignore;
}

/// The frames that a view leaves of a sample, with the row filters sorted as in row_steps.h.
std::optional<Frames> shape(const View& view, const Sample& sample,
                            const std::vector<RowFilter>& early,
                            const std::vector<RowFilter>& late) {
  Frames recorded;
  for (const Location& location : with_labels(view, sample)) {
    recorded.insert(recorded.end(), location.begin(), location.end());
  }
  std::optional<Frames> frames = filter(view, with_labels(view, sample));
  if (!frames) return {};
  for (const RowFilter& step : early) {
    if (!apply_to(step, chooses_samples(step) ? recorded : *frames)) return {};
  }
  Frames shaped = transform(view, *frames);
  for (const RowFilter& step : late) {
    if (!apply_to(step, shaped)) return {};
    shaped = without_recursion(view.collapse_recursion, shaped);
  }
  return shaped;
}

void fold(const View& view, std::vector<Seen>& samples) {
  std::map<std::string, std::int64_t> totals;
  std::int64_t whole = 0;
  for (const Seen& sample : samples) {
    std::set<std::string> rows;
    for (const Frame& frame : sample.frames) rows.insert(identity(frame, view));
    for (const std::string& row : rows) totals[row] += sample.width();
    whole += sample.width();
  }
  const double least = static_cast<double>(whole) * view.fold_percent / 100;
  for (Seen& sample : samples) {
    while (sample.frames.size() > 1 &&
           static_cast<double>(totals[identity(sample.frames.back(), view)]) < least) {
      sample.frames.pop_back();
    }
  }
}

std::int64_t events_of(const View& view, const Sample& sample) {
  const bool is_held = !view.held_at || (sample.time <= *view.held_at &&
                                         *view.held_at < sample.time + sample.lifetime);
  return is_held ? sample.events : 0;
}

std::int64_t value_of(const View& view, const Sample& sample) {
  if (view.metric == "events" || events_of(view, sample) == 0) return events_of(view, sample);
  return view.held_at ? sample.held : sample.cost;
}

bool is_within(const Sample& sample, const std::optional<TimeRange>& range) {
  return !range || (range->start <= sample.time && sample.time < range->end);
}

/// A negative value counts for the other side of a comparison.
Amount weigh(const View& view, const Sample& sample) {
  const std::int64_t gain = std::max<std::int64_t>(value_of(view, sample), 0);
  const std::int64_t loss = gain - value_of(view, sample);
  Amount amount;
  if (is_within(sample, view.time_range))
    amount.add({loss, gain, view.mean ? events_of(view, sample) : 0});
  if (view.base_range && is_within(sample, view.base_range)) amount.add({gain, loss});
  return amount;
}

std::vector<std::string> label_keys(const View& view, const Sample& sample) {
  std::vector<std::string> keys{"thread"};
  if (!sample.label.empty()) keys.insert(keys.begin(), "k");
  std::erase_if(keys, [&](const std::string& key) {
    return has_letter(view.tag_hide, key) ||
           (!view.tag_show.empty() && !has_letter(view.tag_show, key));
  });
  return keys;
}

}  // namespace

std::vector<Seen> apply(const View& view, const std::vector<Sample>& samples) {
  std::vector<RowFilter> early;
  std::vector<RowFilter> late;
  for (const RowFilter& step : view.row_filters) {
    const bool is_shown = std::ranges::any_of(samples, [&](const Sample& sample) {
      return std::ranges::any_of(shape(view, sample, {}, {}).value_or(Frames{}), is_of(step.row));
    });
    (is_shown ? late : early).push_back(step);
  }
  std::vector<Seen> seen;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const Sample& sample = samples[index];
    if (const auto frames = shape(view, sample, early, late); frames && is_chosen(view, sample)) {
      seen.push_back({weigh(view, sample), index, *frames, label_keys(view, sample)});
    }
  }
  fold(view, seen);
  return seen;
}

std::int64_t total(const View& view, const std::vector<Sample>& samples) {
  Amount kept;
  for (const Seen& sample : naive::apply(view, samples)) kept.add(sample);
  View at_all_times = untimed(view);
  at_all_times.held_at = view.held_at;
  Amount whole;
  std::int64_t baseline = 0;
  for (const Sample& sample : samples) {
    whole.add(weigh(at_all_times, sample));
    if (view.base_range && is_within(sample, view.base_range)) {
      baseline += std::abs(value_of(view, sample));
    }
  }
  if (view.base_range) {
    const std::int64_t before = view.relative_percentages ? kept.before : baseline;
    return before > 0 ? before : kept.width();
  }
  const Amount& base = view.relative_percentages ? kept : whole;
  return base.count == 0 ? base.width() : base.width() / base.count;
}

std::string identity(const Frame& frame, const View& view) {
  const bool by_address = view.granularity == Granularity::addresses;
  const bool by_line = by_address || view.granularity == Granularity::lines;
  const bool by_column = by_line && (view.show_columns || (by_address && !view.no_inlines));
  const std::string file = view.granularity == Granularity::functions ? "" : frame.file;
  // Only the frame of a missing label has no name.
  const std::string name = view.granularity == Granularity::files ? file
                           : frame.name.empty()                   ? "(none)"
                                                                  : frame.name;
  return fmt::format("{} {}:{}:{} {:#x}", name.empty() ? "<unknown>" : name, file,
                     by_line ? frame.line : 0, by_column ? frame.column : 0,
                     by_address ? frame.address : 0);
}

}  // namespace emberline::test::naive
