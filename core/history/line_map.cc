#include "core/history/line_map.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>

#include "core/base/text.h"
#include "core/history/words.h"
#include "core/io/text_file.h"

namespace emberline {
namespace {

using Numbers = std::vector<int>;
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;
constexpr int kNone = -1;
/// The diff below takes quadratic time and memory, so it looks at this many items of each input at
/// once.
constexpr std::size_t kDiffWindow = 2000;
/// Formatters add and remove these.
constexpr std::string_view kPunctuation = " \t\f\v,;{}()'\"\\";

/// Gives each distinct string a small id, counting from 0, so that the diff compares integers.
class Numbering {
 public:
  int operator()(std::string text) {
    return numbers_.try_emplace(std::move(text), static_cast<int>(numbers_.size())).first->second;
  }
  std::size_t size() const { return numbers_.size(); }

 private:
  std::unordered_map<std::string, int> numbers_;
};

/// Returns the pairs (index in `left`, index in `right`) of a longest common subsequence, in
/// increasing order. It is written here because dtl, the diff library that Debian has, does not
/// compile with clang 19.
Pairs longest_common_subsequence(std::span<const int> left, std::span<const int> right) {
  Pairs pairs;
  // `length(i, j)` is the length of the longest common subsequence of left[i..] and right[j..].
  std::vector<std::uint16_t> lengths((left.size() + 1) * (right.size() + 1));
  const auto length = [&](std::size_t i, std::size_t j) -> std::uint16_t& {
    return lengths[i * (right.size() + 1) + j];
  };
  for (std::size_t i = left.size(); i-- > 0;) {
    for (std::size_t j = right.size(); j-- > 0;) {
      length(i, j) = left[i] == right[j] ? length(i + 1, j + 1) + 1
                                         : std::max(length(i + 1, j), length(i, j + 1));
    }
  }
  for (std::size_t i = 0, j = 0; i < left.size() && j < right.size();) {
    if (left[i] == right[j]) {
      pairs.emplace_back(i++, j++);
    } else {
      ++(length(i + 1, j) >= length(i, j + 1) ? i : j);
    }
  }
  return pairs;
}

/// Like `longest_common_subsequence`, for inputs of any length. It moves a window along both
/// inputs, and trusts the first half of what it finds there. It ends where the windows have little
/// in common.
Pairs common_subsequence(std::span<const int> left, std::span<const int> right) {
  Pairs pairs;
  for (std::size_t i = 0, j = 0; i < left.size() && j < right.size();) {
    const bool is_last = left.size() - i <= kDiffWindow && right.size() - j <= kDiffWindow;
    Pairs found =
        longest_common_subsequence(left.subspan(i, std::min(kDiffWindow, left.size() - i)),
                                   right.subspan(j, std::min(kDiffWindow, right.size() - j)));
    const std::size_t most = std::min({kDiffWindow, left.size() - i, right.size() - j});
    if (!is_last && (found.empty() || 3 * found.size() < most)) break;
    if (!is_last) found.resize((found.size() + 1) / 2);
    for (const auto& [from, to] : found) pairs.emplace_back(i + from, j + to);
    if (is_last) break;
    i = pairs.back().first + 1;
    j = pairs.back().second + 1;
  }
  return pairs;
}

/// The recorded or the current text, split into lines. In this file lines count from 0.
struct Side {
  Side(std::string_view text, bool ascii_only, Numbering& number) : lines(split_lines(text)) {
    if (lines.back().empty()) lines.pop_back();
    for (const std::string_view line : lines) {
      std::string code(line);
      std::erase_if(code, [&](unsigned char byte) {
        return std::isspace(byte) != 0 || (ascii_only && byte >= 0x80);
      });
      blank.push_back(code.empty());
      ids.push_back(number(std::move(code)));
    }
    partner.assign(lines.size(), kNone);
  }

  int size() const { return static_cast<int>(lines.size()); }
  /// False for a line that is out of range, so that a scan stops at either end of the text.
  bool is_unpaired(int line) const { return line >= 0 && line < size() && partner[line] == kNone; }
  /// Returns the lines in [first, last) that have no partner and are not blank.
  Numbers unpaired_lines(int first, int last) const {
    Numbers unpaired;
    for (int line = first; line < last; ++line) {
      if (is_unpaired(line) && !blank[line]) unpaired.push_back(line);
    }
    return unpaired;
  }
  Numbers ids_of(const Numbers& line_indices) const {
    Numbers found;
    for (const int line : line_indices) found.push_back(ids[line]);
    return found;
  }

  std::vector<std::string_view> lines;
  /// An id for each line's content. Lines that differ only in white space have the same id.
  Numbers ids;
  std::vector<bool> blank;
  /// For each line, the line of the other text that it is paired with, or `kNone`.
  Numbers partner;
};

/// The words and operator characters of some lines, in order. Punctuation that formatters add and
/// remove (commas, semicolons, braces, parentheses, quotes, backslashes) is left out.
struct Tokens {
  Tokens(const Side& side, const Numbers& line_indices, Numbering& number) {
    for (const int line : line_indices) {
      const std::string_view text = side.lines[line];
      for (std::size_t at = 0, end = 1; at < text.size(); at = end++) {
        while (is_word_byte(text[at]) && end < text.size() && is_word_byte(text[end])) ++end;
        if (kPunctuation.find(text[at]) != std::string::npos) continue;
        ids.push_back(number(std::string(text.substr(at, end - at))));
        lines.push_back(line);
        weights.push_back(is_word_byte(text[at]) ? 3 : 1);
        weight_of_line[line] += weights.back();
      }
    }
  }

  // These three have an element for each token. A word weighs more than an operator, because it
  // says more about which line this is.
  Numbers ids;
  Numbers lines;
  Numbers weights;
  /// The sum of the weights of each line's tokens.
  std::map<int, int> weight_of_line;
};

/// Pairs the lines of the recorded text (`old_`) with those of the current text (`new_`).
///
/// It starts like Heckel's diff: lines that occur exactly once in each text are paired wherever
/// they are, and each pair is extended to equal neighbours. That follows a moved block, which an
/// ordinary diff reports as deleted and added. The runs of lines left between the pairs, called
/// gaps, are then compared by line and by token. Each pass sees only the lines that are still
/// unpaired, so the surest passes come first.
class Aligner {
 public:
  Aligner(std::string_view recorded, std::string_view current, bool ascii_only)
      : old_(recorded, ascii_only, number_),
        new_(current, ascii_only, number_),
        edited_(old_.lines.size()) {}

  std::vector<LineMap::Target> align() {
    pair_unique_lines();
    pair_neighbours();
    for_each_gap(&Aligner::pair_equal_lines);
    // A repeated line may be unique among the lines that are left.
    pair_unique_lines();
    pair_reformatted_lines();
    for_each_gap(&Aligner::pair_similar_lines);
    pair_moved_and_edited_lines();
    for_each_gap(&Aligner::pair_rewritten_lines);
    mark_doubtful_moves();
    std::vector<LineMap::Target> targets;
    targets.reserve(old_.lines.size());
    for (int line = 0; line < old_.size(); ++line) {
      targets.push_back({old_.partner[line] + 1, edited_[line]});
    }
    return targets;
  }
  int current_lines() const { return new_.size(); }
  bool differs() const { return old_.ids != new_.ids; }

 private:
  void pair(int before, int after, bool edited = false) {
    old_.partner[before] = after;
    new_.partner[after] = before;
    edited_[before] = edited;
  }

  /// Pairs each line whose content occurs exactly once among the unpaired lines of each text.
  void pair_unique_lines() {
    constexpr int kMany = -2;
    const auto only_line = [&](const Side& side) {
      Numbers lines(number_.size(), kNone);
      for (const int line : side.unpaired_lines(0, side.size())) {
        int& only = lines[side.ids[line]];
        only = only == kNone ? line : kMany;
      }
      return lines;
    };
    const Numbers before = only_line(old_);
    const Numbers after = only_line(new_);
    for (std::size_t id = 0; id < before.size(); ++id) {
      if (before[id] >= 0 && after[id] >= 0) pair(before[id], after[id]);
    }
  }

  /// Extends every pair downwards and then upwards while the lines are equal. The starts of the two
  /// texts count as a pair, and so do their ends. This places repeated lines such as `}`.
  void pair_neighbours() {
    const auto extend = [&](int before, int after) {
      if (old_.is_unpaired(before) && new_.is_unpaired(after) &&
          old_.ids[before] == new_.ids[after]) {
        pair(before, after);
      }
    };
    extend(0, 0);
    for (int line = 0; line < old_.size(); ++line) {
      if (!old_.is_unpaired(line)) extend(line + 1, old_.partner[line] + 1);
    }
    extend(old_.size() - 1, new_.size() - 1);
    for (int line = old_.size() - 1; line >= 0; --line) {
      if (!old_.is_unpaired(line)) extend(line - 1, old_.partner[line] - 1);
    }
  }

  /// Repeats the two passes above without punctuation. A formatter that changes every line, as with
  /// other quotes, would otherwise leave one gap as long as the file.
  void pair_reformatted_lines() {
    const Numbers exact_before = old_.ids;
    const Numbers exact_after = new_.ids;
    for (Side* side : {&old_, &new_}) {
      for (const int line : side->unpaired_lines(0, side->size())) {
        std::string code(side->lines[line]);
        std::erase_if(code, [](char letter) { return kPunctuation.find(letter) != npos; });
        if (!code.empty()) side->ids[line] = number_(std::move(code));
      }
    }
    pair_unique_lines();
    pair_neighbours();
    old_.ids = exact_before;
    new_.ids = exact_after;
  }

  /// Calls `compare` with each run of unpaired old lines and the unpaired new lines that stand in
  /// its place, which are those between the partners of the lines above and below the run.
  void for_each_gap(void (Aligner::*compare)(const Numbers&, const Numbers&)) {
    for (int first = 0, last = 0; first < old_.size(); first = ++last) {
      while (old_.is_unpaired(last)) ++last;
      if (first == last) continue;
      const int from = first == 0 ? 0 : old_.partner[first - 1] + 1;
      const int to = last == old_.size() ? new_.size() : old_.partner[last];
      const auto compare_with = [&](int begin, int end) {
        (this->*compare)(old_.unpaired_lines(first, last), new_.unpaired_lines(begin, end));
      };
      int run_end = from;
      while (new_.is_unpaired(run_end)) ++run_end;
      compare_with(from, run_end);
      if (run_end == to) continue;
      // The two partners do not enclose a single run, because a block was moved in or out here. The
      // old lines may have stayed with either neighbour, so try the run above `to` as well.
      int run_begin = to;
      while (new_.is_unpaired(run_begin - 1)) --run_begin;
      compare_with(run_begin, to);
    }
  }

  /// An ordinary line diff within one gap.
  void pair_equal_lines(const Numbers& before, const Numbers& after) {
    for (const auto& [left, right] : common_subsequence(old_.ids_of(before), new_.ids_of(after))) {
      pair(before[left], after[right]);
    }
  }

  /// Diffs the tokens of one gap, ignoring line breaks. An old line whose tokens all survive, on
  /// new lines that gained no token, was only reformatted and is not marked as edited. Otherwise
  /// it is paired as edited with the line that got the most of its weight. That must be half of it,
  /// unless the line was split: nearly all of it survives, on lines that hold little else.
  void pair_similar_lines(const Numbers& before, const Numbers& after) {
    if (before.empty() || after.empty()) return;
    Numbering number;
    const Tokens left(old_, before, number);
    Tokens right(new_, after, number);
    // `weight_moved[a][b]` is the weight of the tokens of old line `a` that are on new line `b`.
    std::map<int, std::map<int, int>> weight_moved;
    // After the loop, this is the weight of each new line's tokens that came from no old line.
    std::map<int, int>& added = right.weight_of_line;
    for (const auto& [from, to] : common_subsequence(left.ids, right.ids)) {
      weight_moved[left.lines[from]][right.lines[to]] += left.weights[from];
      added[right.lines[to]] -= left.weights[from];
    }
    for (const auto& [line, targets] : weight_moved) {
      int kept = 0;
      int gained = 0;
      for (const auto& [target, weight] : targets) {
        kept += weight;
        gained += added[target];
      }
      const int whole = left.weight_of_line.at(line);
      const auto most = std::ranges::max_element(targets, {}, [](auto& one) { return one.second; });
      const bool was_split = 8 * kept >= 7 * whole && 2 * gained <= kept;
      if (kept == whole && gained == 0) {
        pair(line, targets.begin()->first);
      } else if (2 * most->second >= whole || was_split) {
        pair(line, most->first, true);
      }
    }
  }

  /// Pairs the remaining lines across the whole file, the most similar first. Position is no
  /// evidence here, so two lines must share most of their tokens (by the Dice coefficient). The
  /// pass is skipped if there are too many combinations to try.
  void pair_moved_and_edited_lines() {
    constexpr std::size_t kMostPairs = 100'000;
    constexpr std::size_t kFewestTokens = 3;
    constexpr double kLeastLikeness = 0.7;
    const Numbers before = old_.unpaired_lines(0, old_.size());
    const Numbers after = new_.unpaired_lines(0, new_.size());
    if (before.empty() || before.size() * after.size() > kMostPairs) return;
    Numbering number;
    const auto tokens_of = [&](const Side& side, int line) {
      Numbers tokens = Tokens(side, {line}, number).ids;
      std::ranges::sort(tokens);
      return tokens;
    };
    std::vector<Numbers> candidates;
    for (const int line : after) candidates.push_back(tokens_of(new_, line));
    // (-likeness, distance, old line, new line), which sorts the most similar and closest first.
    std::vector<std::tuple<double, int, int, int>> alike;
    for (const int line : before) {
      const Numbers tokens = tokens_of(old_, line);
      for (std::size_t at = 0; at < after.size() && tokens.size() >= kFewestTokens; ++at) {
        Numbers shared;
        std::ranges::set_intersection(tokens, candidates[at], std::back_inserter(shared));
        const double likeness = 2 * static_cast<double>(shared.size()) /
                                static_cast<double>(tokens.size() + candidates[at].size());
        if (likeness >= kLeastLikeness)
          alike.emplace_back(-likeness, std::abs(line - after[at]), line, after[at]);
      }
    }
    std::ranges::sort(alike);
    for (const auto& [unlikeness, distance, from, to] : alike) {
      if (old_.is_unpaired(from) && new_.is_unpaired(to)) pair(from, to, true);
    }
  }

  /// If exactly one line replaced exactly one line, it counts as an edit however much they differ.
  /// Amid other edits, two lines that are left over have nothing to do with each other.
  void pair_rewritten_lines(const Numbers& before, const Numbers& after) {
    if (before.size() != 1 || after.size() != 1) return;
    const int line = before.front();
    const bool is_amid_edits =
        (line > 0 && edited_[line - 1]) || (line + 1 < old_.size() && edited_[line + 1]);
    if (!is_amid_edits) pair(line, after.front(), true);
  }

  /// Marks a short line as edited if its partner is far from the partners of both its neighbours. A
  /// `return nil` that was deleted here and added elsewhere is probably not the same statement.
  void mark_doubtful_moves() {
    constexpr int kNear = 20;
    constexpr std::ptrdiff_t kDistinctiveLength = 20;
    const Numbers& partner = old_.partner;
    int above = kNone;
    for (int line = 0; line < old_.size(); ++line) {
      if (old_.is_unpaired(line) || old_.blank[line]) continue;
      int below = line + 1;
      while (below < old_.size() && (old_.is_unpaired(below) || old_.blank[below])) ++below;
      const int from = above == kNone ? 0 : partner[above];
      const int to = below == old_.size() ? new_.size() : partner[below];
      const bool far_from_neighbours =
          partner[line] < std::min(from, to) - kNear || partner[line] > std::max(from, to) + kNear;
      if (far_from_neighbours &&
          std::ranges::count_if(old_.lines[line], is_word_byte) < kDistinctiveLength) {
        edited_[line] = true;
      }
      above = line;
    }
  }

  Numbering number_;
  Side old_;
  Side new_;
  std::vector<bool> edited_;
};

}  // namespace

LineMap::LineMap(std::string_view recorded, std::string_view current) {
  if (recorded == current) {
    const std::vector<std::string_view> lines = split_lines(current);
    current_lines_ = static_cast<std::int32_t>(lines.size()) - (lines.back().empty() ? 1 : 0);
    for (std::int32_t line = 1; line <= current_lines_; ++line) targets_.push_back({line});
    return;
  }
  // If the file is not UTF-8, the editor has decoded it with an encoding that is unknown here, so
  // only the ASCII characters of the two texts can be compared.
  Aligner aligner(recorded, current, !is_utf8(recorded));
  current_lines_ = aligner.current_lines();
  differs_ = aligner.differs();
  targets_ = aligner.align();
}

}  // namespace emberline
