#include "core/history/line_map.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>

#include "core/base/text.h"
#include "core/io/text_file.h"

namespace emberline {
namespace {

using Numbers = std::vector<int>;
constexpr int kNone = -1;
/// The diff is quadratic, so a larger stretch of changes counts as written anew.
constexpr std::size_t kLongestDiff = 6000;

bool is_word(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

/// Gives equal texts equal numbers.
class Numbering {
 public:
  int operator()(std::string text) {
    return numbers_.try_emplace(std::move(text), static_cast<int>(numbers_.size())).first->second;
  }
  std::size_t size() const { return numbers_.size(); }

 private:
  std::unordered_map<std::string, int> numbers_;
};

/// The positions of a longest common subsequence. Debian's diff library, dtl, fails with clang 19.
std::vector<std::pair<std::size_t, std::size_t>> common(const Numbers& left, const Numbers& right) {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  if (left.empty() || right.empty() || left.size() + right.size() > kLongestDiff) return pairs;
  // The length for each pair of suffixes.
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

/// One of the two texts.
struct Side {
  Side(std::string_view text, bool ascii_only, Numbering& number) : lines(split_lines(text)) {
    if (lines.back().empty()) lines.pop_back();
    for (const std::string_view line : lines) {
      std::string code(line);
      std::erase_if(code, [&](unsigned char byte) {
        return std::isspace(byte) != 0 || (ascii_only && byte >= 0x80);
      });
      blank.push_back(code.empty());
      codes.push_back(number(std::move(code)));
    }
    partner.assign(lines.size(), kNone);
  }

  int size() const { return static_cast<int>(lines.size()); }
  bool is_free(int line) const { return line >= 0 && line < size() && partner[line] == kNone; }
  /// The lines of code from `first` up to `last` that have no partner.
  Numbers free_lines(int first, int last) const {
    Numbers free;
    for (int line = first; line < last; ++line) {
      if (is_free(line) && !blank[line]) free.push_back(line);
    }
    return free;
  }
  Numbers codes_of(const Numbers& some) const {
    Numbers found;
    for (const int line : some) found.push_back(codes[line]);
    return found;
  }

  std::vector<std::string_view> lines;
  /// Equal for lines that differ only in white space.
  Numbers codes;
  std::vector<bool> blank;
  Numbers partner;
};

/// The words and operators of some lines. What formatters add and remove is left out.
struct Tokens {
  Tokens(const Side& side, const Numbers& some, Numbering& number) {
    for (const int line : some) {
      const std::string_view text = side.lines[line];
      for (std::size_t at = 0, end = 1; at < text.size(); at = end++) {
        while (is_word(text[at]) && end < text.size() && is_word(text[end])) ++end;
        if (std::string_view(" \t\f\v,;{}()'\"\\").find(text[at]) != std::string::npos) continue;
        codes.push_back(number(std::string(text.substr(at, end - at))));
        lines.push_back(line);
        weights.push_back(is_word(text[at]) ? 3 : 1);
        weight_of_line[line] += weights.back();
      }
    }
  }

  Numbers codes;
  Numbers lines;
  Numbers weights;
  std::map<int, int> weight_of_line;
};

/// Pairs lines that occur once in each text, wherever they are, and then their neighbours, as in
/// Heckel's diff. That follows a moved block, which a plain diff calls deleted. What is left
/// between the pairs is compared by line and then by token.
class Aligner {
 public:
  Aligner(std::string_view baseline, std::string_view current, bool ascii_only)
      : old_(baseline, ascii_only, number_),
        new_(current, ascii_only, number_),
        edited_(old_.lines.size()) {}

  std::vector<LineMap::Target> align() {
    pair_unique_lines();
    pair_neighbours();
    for_each_gap(&Aligner::pair_equal_lines);
    pair_unique_lines();
    for_each_gap(&Aligner::pair_similar_lines);
    pair_moved_and_edited_lines();
    for_each_gap(&Aligner::pair_rewritten_lines);
    doubt_strays();
    std::vector<LineMap::Target> targets;
    targets.reserve(old_.lines.size());
    for (int line = 0; line < old_.size(); ++line) {
      targets.push_back({old_.partner[line] + 1, edited_[line]});
    }
    return targets;
  }
  int current_lines() const { return new_.size(); }
  bool differs() const { return old_.codes != new_.codes; }

 private:
  void pair(int before, int after, bool edited = false) {
    old_.partner[before] = after;
    new_.partner[after] = before;
    edited_[before] = edited;
  }

  void pair_unique_lines() {
    constexpr int kMany = -2;
    const auto only_line = [&](const Side& side) {
      Numbers lines(number_.size(), kNone);
      for (const int line : side.free_lines(0, side.size())) {
        int& only = lines[side.codes[line]];
        only = only == kNone ? line : kMany;
      }
      return lines;
    };
    const Numbers before = only_line(old_);
    const Numbers after = only_line(new_);
    for (std::size_t code = 0; code < before.size(); ++code) {
      if (before[code] >= 0 && after[code] >= 0) pair(before[code], after[code]);
    }
  }

  void pair_neighbours() {
    const auto extend = [&](int before, int after) {
      if (old_.is_free(before) && new_.is_free(after) && old_.codes[before] == new_.codes[after]) {
        pair(before, after);
      }
    };
    extend(0, 0);
    for (int line = 0; line < old_.size(); ++line) {
      if (!old_.is_free(line)) extend(line + 1, old_.partner[line] + 1);
    }
    extend(old_.size() - 1, new_.size() - 1);
    for (int line = old_.size() - 1; line >= 0; --line) {
      if (!old_.is_free(line)) extend(line - 1, old_.partner[line] - 1);
    }
  }

  /// Offers each run of old lines without a partner the new lines that took its place.
  void for_each_gap(void (Aligner::*compare)(const Numbers&, const Numbers&)) {
    for (int first = 0, last = 0; first < old_.size(); first = ++last) {
      while (old_.is_free(last)) ++last;
      if (first == last) continue;
      const int from = first == 0 ? 0 : old_.partner[first - 1] + 1;
      const int to = last == old_.size() ? new_.size() : old_.partner[last];
      const auto offer = [&](int begin, int end) {
        (this->*compare)(old_.free_lines(first, last), new_.free_lines(begin, end));
      };
      int after_above = from;
      while (new_.is_free(after_above)) ++after_above;
      offer(from, after_above);
      if (after_above == to) continue;
      // A block was moved in or out here, so that its two ends are apart.
      int before_below = to;
      while (new_.is_free(before_below - 1)) --before_below;
      offer(before_below, to);
    }
  }

  void pair_equal_lines(const Numbers& before, const Numbers& after) {
    for (const auto& [left, right] : common(old_.codes_of(before), new_.codes_of(after))) {
      pair(before[left], after[right]);
    }
  }

  /// A line goes where most of its tokens went. If all did, and nothing was added to them, it was
  /// only split or joined.
  void pair_similar_lines(const Numbers& before, const Numbers& after) {
    if (before.empty() || after.empty()) return;
    Numbering number;
    const Tokens left(old_, before, number);
    Tokens right(new_, after, number);
    std::map<int, std::map<int, int>> went;
    std::map<int, int>& added = right.weight_of_line;
    for (const auto& [from, to] : common(left.codes, right.codes)) {
      went[left.lines[from]][right.lines[to]] += left.weights[from];
      added[right.lines[to]] -= left.weights[from];
    }
    for (const auto& [line, targets] : went) {
      int kept = 0;
      bool untouched = true;
      for (const auto& [target, weight] : targets) {
        kept += weight;
        untouched = untouched && added[target] == 0;
      }
      const int whole = left.weight_of_line.at(line);
      const auto most = std::ranges::max_element(targets, {}, [](auto& one) { return one.second; });
      if (kept == whole && untouched) {
        pair(line, targets.begin()->first);
      } else if (2 * kept >= whole) {
        pair(line, most->first, true);
      }
    }
  }

  /// Away from its place, a line must be much like the old one, and more so than any other is.
  void pair_moved_and_edited_lines() {
    constexpr std::size_t kMostPairs = 100'000;
    constexpr std::size_t kFewestTokens = 3;
    constexpr double kAlike = 0.7;
    const Numbers before = old_.free_lines(0, old_.size());
    const Numbers after = new_.free_lines(0, new_.size());
    if (before.empty() || before.size() * after.size() > kMostPairs) return;
    Numbering number;
    const auto tokens_of = [&](const Side& side, int line) {
      Numbers tokens = Tokens(side, {line}, number).codes;
      std::ranges::sort(tokens);
      return tokens;
    };
    std::vector<Numbers> candidates;
    for (const int line : after) candidates.push_back(tokens_of(new_, line));
    // By how unlike they are, and then how far apart.
    std::vector<std::tuple<double, int, int, int>> alike;
    for (const int line : before) {
      const Numbers tokens = tokens_of(old_, line);
      for (std::size_t at = 0; at < after.size() && tokens.size() >= kFewestTokens; ++at) {
        Numbers shared;
        std::ranges::set_intersection(tokens, candidates[at], std::back_inserter(shared));
        const double likeness = 2 * static_cast<double>(shared.size()) /
                                static_cast<double>(tokens.size() + candidates[at].size());
        if (likeness >= kAlike)
          alike.emplace_back(-likeness, std::abs(line - after[at]), line, after[at]);
      }
    }
    std::ranges::sort(alike);
    for (const auto& [unlikeness, distance, from, to] : alike) {
      if (old_.is_free(from) && new_.is_free(to)) pair(from, to, true);
    }
  }

  void pair_rewritten_lines(const Numbers& before, const Numbers& after) {
    if (before.size() == 1 && after.size() == 1) pair(before.front(), after.front(), true);
  }

  /// A short line that turns up alone and far away, such as `return nil`, may well be another one.
  void doubt_strays() {
    constexpr int kNear = 20;
    constexpr std::ptrdiff_t kTellingLetters = 20;
    const Numbers& partner = old_.partner;
    int above = kNone;
    for (int line = 0; line < old_.size(); ++line) {
      if (old_.is_free(line) || old_.blank[line]) continue;
      int below = line + 1;
      while (below < old_.size() && (old_.is_free(below) || old_.blank[below])) ++below;
      const int from = above == kNone ? 0 : partner[above];
      const int to = below == old_.size() ? new_.size() : partner[below];
      const bool astray =
          partner[line] < std::min(from, to) - kNear || partner[line] > std::max(from, to) + kNear;
      if (astray && std::ranges::count_if(old_.lines[line], is_word) < kTellingLetters) {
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

LineMap::LineMap(std::string_view baseline, std::string_view current) {
  // An editor has decoded such a file in its own way, so only the ASCII can be compared.
  Aligner aligner(baseline, current, !is_utf8(baseline));
  current_lines_ = aligner.current_lines();
  differs_ = aligner.differs();
  targets_ = aligner.align();
}

std::int32_t LineMap::nearest(std::int32_t line) const {
  if (line < 1) return 0;
  if (current(line) != 0) return current(line);
  std::int32_t above = std::min(line - 1, static_cast<std::int32_t>(targets_.size()));
  while (above >= 1 && current(above) == 0) --above;
  return std::min(current(above) + 1, current_lines_);
}

}  // namespace emberline
