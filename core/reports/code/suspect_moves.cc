#include "core/reports/code/suspect_moves.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace emberline {
namespace {

/// Each line's share of a function's cost in one run.
using Shares = std::map<std::int32_t, double>;

/// Scales the lines' costs so that they sum to 1.
Shares shares_of(Shares lines) {
  double sum = 0;
  for (const auto& [line, cost] : lines) sum += cost;
  for (auto& [line, cost] : lines) cost /= sum;
  return lines;
}

/// Returns how much of the cost, from 0 to 1, lies on the same lines in both runs once the
/// baseline's lines are moved down by `shift`.
double overlap(const Shares& before, const Shares& after, std::int64_t shift) {
  double shared = 0;
  for (const auto& [line, share] : before) {
    const auto other = after.find(static_cast<std::int32_t>(line + shift));
    if (other != after.end()) shared += std::min(share, other->second);
  }
  return shared;
}

/// Guesses whether a function's lines are numbered differently in the two runs. They are if each
/// run has a significant line that the other lacks, or if a shift makes the runs agree much better.
bool seems_moved(const Shares& before, const Shares& after) {
  constexpr double kSignificantShare = 0.1;
  const auto has_lone_line = [&](const Shares& side, const Shares& other) {
    return std::ranges::any_of(side, [&](const auto& line) {
      return line.second >= kSignificantShare && !other.contains(line.first);
    });
  };
  if (has_lone_line(before, after) && has_lone_line(after, before)) return true;
  // If adjacent hot lines all moved by one, most still have samples in both runs and the test above
  // misses the move. So try the shift that lines up the two hottest lines.
  const auto hottest = [](const Shares& side) {
    return std::ranges::max_element(side, {}, &Shares::value_type::second)->first;
  };
  const std::int64_t shift = std::int64_t{hottest(after)} - hottest(before);
  return overlap(before, after, shift) > overlap(before, after, 0) + 2 * kSignificantShare;
}

/// One function's lines in both runs.
struct ComparedFunction {
  PerRun<Shares> lines;
  PerRun<std::set<std::int32_t>> starts;

  bool starts_differ() const {
    return !starts[Run::main].empty() && !starts[Run::baseline].empty() &&
           starts[Run::main] != starts[Run::baseline];
  }
  bool lines_differ() const {
    return !lines[Run::main].empty() && !lines[Run::baseline].empty() &&
           seems_moved(shares_of(lines[Run::baseline]), shares_of(lines[Run::main]));
  }
  double peak(Run run) const {
    return lines[run].empty() ? 0 : std::ranges::max(lines[run] | std::views::values);
  }
};

/// Whether the baseline has been given a text that may not be its own.
bool is_baseline_in_doubt(const PlacedFile& file) {
  return std::ranges::any_of(file.origins, [&](const PlacedFile::Origin& origin) {
    const auto shares_text = [&](const PlacedFile::Origin& other) {
      return other.run == Run::main && *other.file->text == *origin.file->text;
    };
    return origin.run == Run::baseline && !origin.file->is_settled &&
           std::ranges::any_of(file.origins, shares_text);
  });
}

}  // namespace

std::set<std::int32_t> lines_that_may_have_moved(const LineView& view, const PlacedFile& file) {
  if (!is_baseline_in_doubt(file)) return {};
  const Symbols& symbols = view.analysis.symbols();
  // The context would only hide evidence.
  const auto costs = LineView(view.analysis, {}).by_line();
  std::map<std::pair<StringId, StringId>, ComparedFunction> functions;
  // The smallest weight of any line, as an estimate of the weight of one sample.
  double lightest = INFINITY;
  for (const Run run : kRuns) {
    for (const auto& [id, place] : file.frames[run]) {
      const auto weight = static_cast<double>(
          part_of(view.analysis, run, costs->costs[costs->group_of[id]].total).width());
      if (!place.is_on_line() || weight == 0) continue;
      const Function& named = symbols.function_of(id);
      ComparedFunction& function = functions[{named.name, named.system_name}];
      function.lines[run][place.line] = weight;
      if (const auto start = file.declarations[run].find(symbols.frames[id].function);
          start != file.declarations[run].end()) {
        function.starts[run].insert(start->second.first);
      }
      lightest = std::min(lightest, weight);
    }
  }

  // A few samples can fall on different lines in each run by chance alone. So functions are judged
  // by their costs only if one of them has moved its start, or has about 10 samples or 2% of each
  // run.
  const Weight whole = view.analysis.weights().total(NodeId::root);
  const auto is_well_sampled = [&](const ComparedFunction& function) {
    return std::min(function.peak(Run::main), function.peak(Run::baseline)) >= 10 * lightest ||
           (function.peak(Run::main) >= 0.02 * static_cast<double>(whole.after) &&
            function.peak(Run::baseline) >= 0.02 * static_cast<double>(whole.before));
  };
  const bool has_changed =
      std::ranges::any_of(functions | std::views::values, [&](const ComparedFunction& function) {
        return (function.starts_differ() &&
                function.starts[Run::main].size() == function.starts[Run::baseline].size()) ||
               (is_well_sampled(function) && function.lines_differ());
      });
  std::set<std::int32_t> lines;
  for (const auto& [name, function] : functions) {
    // If only the baseline ran a function, nothing shows where it lies in a changed file.
    if (!has_changed ||
        !(function.starts_differ() || function.lines_differ() || function.lines[Run::main].empty()))
      continue;
    for (const Shares& shares : function.lines) {
      for (const auto& [line, cost] : shares) lines.insert(line);
    }
  }
  return lines;
}

}  // namespace emberline
