#include "tests/core/view/naive.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "core/base/text.h"

namespace emberline::test::naive {
namespace {

using Frames = std::vector<Frame>;

bool has_letter(const std::string& pattern, const std::string& text) {
  return !text.empty() && text[0] != '[' && pattern.find(text) != std::string::npos;
}

auto matching(const std::string& pattern) {
  return [&pattern](const Frame& f) {
    return has_letter(pattern, f.name) || has_letter(pattern, f.file);
  };
}

/// pprof's filters; nothing if the sample is dropped.
std::optional<Frames> filter(const View& view, Sample sample) {
  std::vector<Location>& stack = sample.stack;
  if (!view.tag_root.empty()) stack.insert(stack.begin(), {{sample.label, "k"}});
  if (!view.tag_leaf.empty()) stack.push_back({{sample.label, "k"}});
  const auto holds = [&](const std::string& pattern) {
    return
        [&](const Location& location) { return std::ranges::any_of(location, matching(pattern)); };
  };
  if (!view.focus.empty() && std::ranges::none_of(stack, holds(view.focus))) return {};
  for (const std::string& pattern : view.also_focus) {
    if (std::ranges::none_of(stack, holds(pattern))) return {};
  }
  if (!view.ignore.empty() && (stack.empty() || std::ranges::any_of(stack, holds(view.ignore))))
    return {};
  if (!view.tag_focus.empty() && !has_letter(view.tag_focus, sample.label)) return {};
  if (has_letter(view.tag_ignore, sample.label)) return {};

  for (Location& location : stack) {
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

Frames group(const View& view, const Frames& frames) {
  if (view.groups.empty()) return frames;
  Frames grouped;
  bool was_inside = false;
  for (const Frame& frame : frames) {
    const bool inside = matching(view.groups[0])(frame);
    if (!inside || (!was_inside && view.keep_entry)) {
      grouped.push_back(frame);
    } else if (!was_inside) {
      grouped.push_back({"[g]"});
    }
    was_inside = inside;
  }
  return grouped;
}

Frames transform(const View& view, Frames frames) {
  const auto collapsed = std::ranges::find_if(frames, matching(view.collapse));
  if (collapsed != frames.end()) frames.erase(collapsed + 1, frames.end());
  if (view.only_my_code && !frames.empty()) {
    std::erase_if(frames, [](const Frame& frame) { return frame.file != "x"; });
    if (frames.empty()) frames = {{"[external code]"}};
  }
  Frames result;
  for (const Frame& frame : group(view, frames)) {
    const auto from = view.collapse_recursion == Recursion::all ? result.begin()
                      : view.collapse_recursion == Recursion::direct && !result.empty()
                          ? result.end() - 1
                          : result.end();
    const auto same = [&](const Frame& f) { return f.name == frame.name && f.file == frame.file; };
    result.erase(std::find_if(from, result.end(), same), result.end());
    result.push_back(frame);
  }
  return result;
}

void fold(const View& view, std::vector<Seen>& samples) {
  std::map<std::string, std::int64_t> totals;
  std::int64_t whole = 0;
  for (const Seen& sample : samples) {
    std::set<std::string> rows;
    for (const Frame& frame : sample.frames) rows.insert(identity(frame, view.granularity));
    for (const std::string& row : rows) totals[row] += std::abs(sample.value);
    whole += std::abs(sample.value);
  }
  const double least = static_cast<double>(whole) * view.fold_percent / 100;
  for (Seen& sample : samples) {
    while (sample.frames.size() > 1 &&
           static_cast<double>(totals[identity(sample.frames.back(), view.granularity)]) < least) {
      sample.frames.pop_back();
    }
  }
}

}  // namespace

std::vector<Sample> random_samples(std::mt19937& random) {
  const auto letter = [&](std::string_view from) {
    return std::string(1, from[random() % from.size()]);
  };
  std::vector<Location> locations(2 + random() % 20);
  for (Location& location : locations) {
    location.resize(random() % 3 == 0 ? 2 + random() % 2 : 1);
    for (Frame& frame : location)
      frame = {letter("ABCDEF"), letter("xxyz"), static_cast<int>(random() % 4)};
  }
  const bool signs = random() % 3 == 0;
  std::vector<Sample> samples(1 + random() % 60);
  for (Sample& sample : samples) {
    if (random() % 2 == 0) sample.stack = samples[random() % samples.size()].stack;
    sample.stack.resize(std::min<std::size_t>(sample.stack.size(), random() % 6));
    for (auto more = random() % 4; more > 0; --more) {
      sample.stack.push_back(locations[random() % locations.size()]);
    }
    sample.value = static_cast<std::int64_t>(random() % 50) - (signs ? 20 : 0);
    sample.label = random() % 3 == 0 ? "" : letter("PQ");
  }
  return samples;
}

View random_view(std::mt19937& random) {
  const auto sometimes = [&](unsigned one_in) { return random() % one_in == 0; };
  const auto pattern = [&](unsigned one_in, int letters = 1) {
    std::string inside;
    while (letters-- > 0) inside += "ABCDEFPxy"[random() % 9];
    // Anchored, so that it does not match the names of made-up frames.
    return sometimes(one_in) ? "^[" + inside + "]$" : "";
  };
  View view{.granularity = static_cast<Granularity>(random() % 4),
            .focus = pattern(4, 3),
            .ignore = pattern(5),
            .hide = pattern(4),
            .show = pattern(6, 4),
            .show_from = pattern(5, 2),
            .prune_from = pattern(4),
            .tag_focus = sometimes(8) ? "k=P" : "",
            .tag_ignore = sometimes(8) ? "k=Q" : "",
            .no_inlines = sometimes(5),
            .relative_percentages = sometimes(3),
            .only_my_code = sometimes(6),
            .collapse = pattern(6),
            .keep_entry = sometimes(2),
            .collapse_recursion = static_cast<Recursion>(sometimes(3) ? 1 + random() % 2 : 0),
            .fold_percent = sometimes(5) ? 30.0 : 0.0,
            .invert = sometimes(3)};
  if (sometimes(5)) view.tag_root = {"k"};
  if (sometimes(6)) view.tag_leaf = {"k"};
  if (sometimes(6)) view.also_focus = {pattern(1, 3), pattern(1, 3)};
  if (sometimes(4)) view.groups = {pattern(1, 3) + "->g"};
  return view;
}

std::string as_text(const std::vector<Sample>& samples) {
  std::vector<std::string> stacks;
  for (const Sample& sample : samples) {
    std::string& text = stacks.emplace_back();
    for (const Location& location : sample.stack) {
      for (const Frame& f : location) text += fmt::format("{}@{}:{}|", f.name, f.file, f.line);
      text.back() = ' ';
    }
    text += std::to_string(sample.value) + (sample.label.empty() ? "" : " k=" + sample.label);
  }
  return join(stacks, ", ");
}

std::vector<Seen> apply(const View& view, const std::vector<Sample>& samples) {
  std::vector<Seen> seen;
  for (const Sample& sample : samples) {
    if (const auto frames = filter(view, sample))
      seen.push_back({transform(view, *frames), sample.value});
  }
  fold(view, seen);
  return seen;
}

std::string identity(const Frame& frame, Granularity granularity) {
  const bool by_file = granularity == Granularity::files;
  const std::string file = granularity == Granularity::functions ? "" : frame.file;
  const std::string& name = by_file || frame.name.empty() ? file : frame.name;
  return fmt::format("{} {}:{}", name.empty() ? "<unknown>" : name, file,
                     granularity == Granularity::lines ? frame.line : 0);
}

}  // namespace emberline::test::naive
