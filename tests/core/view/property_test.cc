#include <map>
#include <set>

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <rapidcheck/catch.h>

#include "core/base/text.h"
#include "core/reports/boxes.h"
#include "core/reports/code/lines.h"
#include "core/reports/graph.h"
#include "core/reports/selected.h"
#include "tests/core/view/naive.h"
#include "tests/core/view/random_input.h"
#include "tests/support/profiles.h"
#include "tests/support/views.h"

namespace emberline::test {
namespace {

struct Sum {
  naive::Amount self;
  naive::Amount total;
};
/// Self and total by key.
using Figures = std::map<std::string, std::pair<std::int64_t, std::int64_t>>;

/// Counts each sample once for each key that it has. `keys_of(frames)` gives one key for each
/// frame, or an empty one to pass the frame over.
template <class Keys>
std::map<std::string, Sum> sum_once(const std::vector<naive::Seen>& samples, Keys keys_of) {
  std::map<std::string, Sum> sums;
  for (const naive::Seen& sample : samples) {
    const std::vector<std::string> keys = keys_of(sample.frames);
    if (!keys.empty()) sums[keys.back()].self.add(sample);
    for (const std::string& key : std::set(keys.begin(), keys.end())) sums[key].total.add(sample);
  }
  sums.erase("");
  return sums;
}

/// The figures of the sums that a table lists under `view`.
Figures listed(const std::map<std::string, Sum>& sums, const View& view) {
  Figures figures;
  for (const auto& [key, sum] : sums) {
    const std::pair change(sum.self.change(), sum.total.change());
    const decltype(change) none(0, 0);
    if (change == none ? !view.keep_unchanged || sum.total.width() == 0
                       : view.drop_negative && change < none) {
      continue;
    }
    figures[key] = {sum.self.figure(), sum.total.figure()};
  }
  return figures;
}

/// A random profile under a random view, by the engine and by the naive rules.
struct Trial {
  Trial(const Analyzer& analyzer, const std::vector<naive::Sample>& recorded, const View& view)
      : analysis(analyzer, view, {}, own_files(analyzer)), seen(naive::apply(view, recorded)) {}

  static OwnFiles own_files(const Analyzer& analyzer) {
    const auto x = analyzer.profile().symbols.strings.find("x");
    return x ? OwnFiles{*x} : OwnFiles{};
  }
  std::vector<std::string> rows(const std::vector<naive::Frame>& frames) const {
    std::vector<std::string> keys;
    keys.reserve(frames.size());
    for (const auto& frame : frames) keys.push_back(naive::identity(frame, analysis.view()));
    return keys;
  }
  std::string row(const Place& place) const {
    const bool has_file = analysis.view().granularity != Granularity::functions;
    return fmt::format("{} {}:{}:{} {}", place.name, has_file ? place.file : "", place.line,
                       place.column.value_or(0), place.address.value_or("0x0"));
  }

  Analysis analysis;
  std::vector<naive::Seen> seen;
};

void check_table(const Trial& trial) {
  const Top table = top(trial.analysis, {.limit = kLongestPage});
  Figures got;
  for (const Row& row : table.rows) got[trial.row(row)] = {row.self, row.total};
  RC_ASSERT(got.size() == table.rows.size());
  const auto sums = sum_once(trial.seen, [&](const auto& frames) { return trial.rows(frames); });
  RC_ASSERT(got == listed(sums, trial.analysis.view()));
}

void check_labels(const Trial& trial) {
  const Profile& profile = trial.analysis.profile();
  for (const naive::Seen& sample : trial.seen) {
    std::vector<std::string> keys;
    for (const Label& label : trial.analysis.labels(profile.samples.labels[sample.index])) {
      keys.emplace_back(profile.symbols.strings[label.key]);
    }
    std::ranges::sort(keys);
    RC_ASSERT(keys == sample.label_keys);
  }
}

void check_lines(const Trial& trial) {
  Figures got;
  for (const std::string file : {"x", "y", "z"}) {
    for (const LineCost& line : test::line_costs(trial.analysis, {file})) {
      got[file + std::to_string(line.line)] = {line.self, line.total};
    }
  }
  const auto sums = sum_once(trial.seen, [](const std::vector<naive::Frame>& frames) {
    std::vector<std::string> keys;
    keys.reserve(frames.size());
    for (const auto& f : frames) keys.push_back(f.line == 0 ? "" : f.file + std::to_string(f.line));
    return keys;
  });
  RC_ASSERT(got == listed(sums, trial.analysis.view()));
}

/// As in pprof, the weight of a call is a sum even when the view asks for means.
void check_calls(const Trial& trial) {
  auto expected = sum_once(trial.seen, [&](const auto& frames) {
    const std::vector<std::string> rows = trial.rows(frames);
    std::vector<std::string> calls;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      if (rows[i - 1] != rows[i]) calls.push_back(rows[i - 1] + ">" + rows[i]);
    }
    calls.emplace_back();
    return calls;
  });
  const Analysis& analysis = trial.analysis;
  for (const Calls& row : tree(analysis, {.trim = false}).rows) {
    for (const Neighbour& callee : row.callees) {
      RC_ASSERT(callee.weight == expected[trial.row(row) + ">" + trial.row(callee)].total.change());
    }
    std::int64_t into = 0;
    for (const Neighbour& caller : row.callers) into += caller.weight;
    for (const auto& [call, sums] : expected)
      into -= call.ends_with(">" + trial.row(row)) ? sums.total.change() : 0;
    RC_ASSERT(into == 0);
  }
}

/// Each box's width by its path. It also checks that boxes lie in order within their callers, after
/// the caller's self cost.
std::map<std::string, std::int64_t> widths_by_path(const Trial& trial, const Flame& layout) {
  const Boxes& boxes = layout.boxes;
  std::map<std::string, std::int64_t> widths{{"", boxes.width.at(0)}};
  std::vector<std::string> paths{""};
  std::size_t parent = 0;
  for (std::size_t i = 1; i < boxes.depth.size(); ++i) {
    while (boxes.depth.at(parent) + 1 < boxes.depth[i] ||
           boxes.start[parent] + boxes.width[parent] <= boxes.start[i]) {
      ++parent;
    }
    RC_ASSERT(boxes.depth[parent] + 1 == boxes.depth[i]);
    RC_ASSERT(boxes.start[i] >= boxes.start[parent] + boxes.self[parent]);
    RC_ASSERT(boxes.start[i] + boxes.width[i] <= boxes.start[parent] + boxes.width[parent]);
    if (boxes.depth[i - 1] == boxes.depth[i]) {
      RC_ASSERT(boxes.start[i - 1] + boxes.width[i - 1] <= boxes.start[i]);
      const bool is_sibling = boxes.start[i - 1] >= boxes.start[parent];
      RC_ASSERT(!is_sibling || boxes.frame[i] < 0 || boxes.width[i - 1] >= boxes.width[i]);
    }
    paths.push_back(paths[parent] + ";" +
                    (boxes.frame[i] < 0 ? "" : trial.row(layout.frames[boxes.frame[i]])));
    if (boxes.frame[i] >= 0) RC_ASSERT(widths.emplace(paths.back(), boxes.width[i]).second);
  }
  return widths;
}

void check_flame(const Trial& trial, const std::optional<Place>& pivot) {
  std::map<std::string, std::int64_t> expected{{"", 0}};
  std::int64_t matched = 0;
  for (const naive::Seen& sample : trial.seen) {
    std::vector<std::string> rows = trial.rows(sample.frames);
    const bool inverted = trial.analysis.view().invert;
    if (pivot) {
      const auto at = std::ranges::find(rows, trial.row(*pivot));
      if (at == rows.end()) continue;
      inverted ? rows.erase(at, rows.end()) : rows.erase(rows.begin(), at + 1);
    }
    if (sample.width() == 0) continue;
    if (inverted) std::ranges::reverse(rows);
    std::string path;
    expected[path] += sample.width();
    for (const std::string& row : rows) expected[path += ";" + row] += sample.width();
    if (((pivot ? trial.row(*pivot) : "") + path).find('B') != std::string::npos) {
      matched += sample.width();
    }
  }
  const auto key = pivot ? std::optional(pivot->key) : std::nullopt;
  // A narrow screen first, so that the wide one grows a tree that has been grown in part.
  for (const auto& [path, width] :
       widths_by_path(trial, flame(trial.analysis, {.width = 4, .pivot = key}))) {
    RC_ASSERT(expected.at(path) == width);
  }
  RC_ASSERT(find_matches(trial.analysis, {{"B", false, true}, key}).matched == matched);
  RC_ASSERT(widths_by_path(trial, flame(trial.analysis, {.width = 9000, .pivot = key})) ==
            expected);
}

/// Makes filters from some rows in turn, as a user does, and checks what each keeps.
void check_row_filters(const Analyzer& analyzer, View view, std::size_t turn) {
  // Folding comes after the row filters, and so hides some of a row's samples from its total.
  view.fold_percent = 0;
  view.row_filters.clear();
  const auto analyzed = [&](const std::optional<RowFilter>& added = {}) {
    View next = view;
    if (added) next.row_filters.push_back(*added);
    return Analysis(analyzer, next, {}, Trial::own_files(analyzer));
  };
  const auto width = [](const Analysis& of) { return of.weights().total(NodeId::root).width(); };
  for (int round = 0; round < 3; ++round, ++turn) {
    const Analysis before = analyzed();
    const std::vector<Row> rows = top(before, {}).rows;
    if (rows.empty()) return;
    const FrameKey key = rows[turn % rows.size()].key;
    const ExactRow row = exact_row(before, key);
    const std::int64_t own = flame(before, {.width = 1, .pivot = key}).root_width;
    RC_ASSERT(width(analyzed({{RowAction::focus, row}})) == own);
    RC_ASSERT(width(analyzed({{RowAction::show_from, row}})) == own);
    RC_ASSERT(width(analyzed({{RowAction::ignore, row}})) == width(before) - own);
    RC_ASSERT(width(analyzed({{RowAction::hide, row}})) == width(before));
    RC_ASSERT(width(analyzed({{RowAction::collapse, row}})) == width(before));
    view.row_filters.push_back({static_cast<RowAction>(turn % 5), row});
  }
}

TEST_CASE("the engine") {
  rc::prop("agrees with naive per-sample code in its tables, lines, calls and boxes", [] {
    const std::vector<naive::Sample> recorded = random_samples();
    RC_LOG() << samples_as_text(recorded);
    // The view changes by one field at a time, so a cache key that lacks a field shows.
    const Analyzer analyzer(build_profile(recorded));
    std::vector<std::string> changes;
    for (const std::string& change : random_view_changes()) {
      changes.push_back(change);
      View view = view_of(join(changes, ","));
      // The engine refuses these two combinations.
      if (view.base_range && !view.time_range) view.time_range = TimeRange{5, 15};
      if (view.base_range) view.mean = false;
      RC_LOG() << change << "\n";

      const Trial trial(analyzer, recorded, view);
      RC_ASSERT(trial.analysis.total() == naive::total(view, recorded));
      check_table(trial);
      check_labels(trial);
      check_lines(trial);
      // A row that is left out also takes its calls with it.
      if (!view.drop_negative) check_calls(trial);
      check_flame(trial, std::nullopt);
      const std::vector<Row> rows = top(trial.analysis, {}).rows;
      if (!rows.empty()) check_flame(trial, rows[changes.size() % rows.size()]);
      check_row_filters(analyzer, view, changes.size());
    }
  });
}

}  // namespace
}  // namespace emberline::test
