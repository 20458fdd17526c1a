#include <map>
#include <set>

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <rapidcheck/catch.h>

#include "core/reports/boxes.h"
#include "core/reports/code/lines.h"
#include "core/reports/graph.h"
#include "protocol/codec.h"
#include "tests/core/view/naive.h"
#include "tests/support/profiles.h"
#include "tests/support/views.h"

namespace emberline::test {
namespace {

/// Self and total by key, without those that are both 0.
using Sums = std::map<std::string, std::pair<std::int64_t, std::int64_t>>;

/// `keys(frames)` gives one key a frame, or an empty one to pass it over.
template <class Keys>
Sums sum_once(const std::vector<naive::Seen>& samples, Keys keys_of) {
  Sums sums;
  for (const naive::Seen& sample : samples) {
    const std::vector<std::string> keys = keys_of(sample.frames);
    if (!keys.empty()) sums[keys.back()].first += sample.value;
    for (const std::string& key : std::set(keys.begin(), keys.end()))
      sums[key].second += sample.value;
  }
  std::erase_if(sums, [](const auto& sum) {
    return sum.first.empty() || (sum.second.first == 0 && sum.second.second == 0);
  });
  return sums;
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
    for (const auto& frame : frames)
      keys.push_back(naive::identity(frame, analysis.view().granularity));
    return keys;
  }
  std::string row(const Place& place) const {
    const bool has_file = analysis.view().granularity != Granularity::functions;
    return fmt::format("{} {}:{}", place.name, has_file ? place.file : "", place.line);
  }

  Analysis analysis;
  std::vector<naive::Seen> seen;
};

void check_table(const Trial& trial, std::int64_t whole) {
  const Top table = top(trial.analysis, {});
  Sums got;
  for (const Row& row : table.rows) got[trial.row(row)] = {row.self, row.total};
  RC_ASSERT(got.size() == table.rows.size());
  RC_ASSERT(got == sum_once(trial.seen, [&](const auto& frames) { return trial.rows(frames); }));
  std::int64_t kept = 0;
  for (const naive::Seen& sample : trial.seen) kept += std::abs(sample.value);
  RC_ASSERT(table.total == (trial.analysis.view().relative_percentages ? kept : whole));
}

void check_lines(const Trial& trial) {
  Sums got;
  for (const std::string file : {"x", "y", "z"}) {
    for (const LineCost& line : test::line_costs(trial.analysis, {file})) {
      got[file + std::to_string(line.line)] = {line.self, line.total};
    }
  }
  RC_ASSERT(got == sum_once(trial.seen, [](const std::vector<naive::Frame>& frames) {
              std::vector<std::string> keys;
              keys.reserve(frames.size());
              for (const auto& f : frames)
                keys.push_back(f.line == 0 ? "" : f.file + std::to_string(f.line));
              return keys;
            }));
}

void check_calls(const Trial& trial) {
  Sums expected = sum_once(trial.seen, [&](const auto& frames) {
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
      RC_ASSERT(callee.weight == expected[trial.row(row) + ">" + trial.row(callee)].second);
    }
    std::int64_t into = 0;
    for (const Neighbour& caller : row.callers) into += caller.weight;
    for (const auto& [call, sums] : expected)
      into -= call.ends_with(">" + trial.row(row)) ? sums.second : 0;
    RC_ASSERT(into == 0);
  }
}

/// Each box's width by its path. On the way: boxes lie in order within their callers, after self.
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
    if (sample.value == 0) continue;
    if (inverted) std::ranges::reverse(rows);
    std::string path;
    expected[path] += std::abs(sample.value);
    for (const std::string& row : rows) expected[path += ";" + row] += std::abs(sample.value);
    if (((pivot ? trial.row(*pivot) : "") + path).find('B') != std::string::npos) {
      matched += std::abs(sample.value);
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

TEST_CASE("the engine") {
  rc::prop("agrees with naive per-sample code in its tables, lines, calls and boxes", [] {
    std::mt19937 random(
        *rc::gen::resize(100, rc::gen::noShrink(rc::gen::arbitrary<std::uint32_t>())));
    const std::vector<naive::Sample> recorded = naive::random_samples(random);
    RC_LOG() << naive::as_text(recorded) << "\n";
    std::int64_t whole = 0;
    for (const naive::Sample& sample : recorded) whole += std::abs(sample.value);

    // Several views of one profile, so that a cache key that misses a field shows.
    const Analyzer analyzer(profile_of(naive::as_text(recorded)));
    for (int i = 0; i < 4; ++i) {
      const View view = naive::random_view(random);
      RC_LOG() << serialize_json(to_json(view)) << "\n";
      const Trial trial(analyzer, recorded, view);
      check_table(trial, whole);
      check_lines(trial);
      check_calls(trial);
      check_flame(trial, std::nullopt);
      const std::vector<Row> rows = top(trial.analysis, {}).rows;
      if (!rows.empty()) check_flame(trial, rows[random() % rows.size()]);
    }
  });
}

}  // namespace
}  // namespace emberline::test
