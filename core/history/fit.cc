#include "core/history/fit.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "core/base/text.h"
#include "core/history/comments.h"
#include "core/history/words.h"

namespace emberline {
namespace {

// The weight of each rule that holds.
constexpr int kIsCode = 1;
constexpr int kIsUnderName = 2;
constexpr int kNamesCallee = 3;
constexpr int kStartsHere = 4;
/// A function may start this many lines above its name, with decorators or a return type.
constexpr std::int32_t kLongestPreamble = 8;
/// How far from a caller's line its callee's name is taken as a sign that lines have moved.
constexpr std::int32_t kNearby = 8;

std::int32_t shifted(std::int32_t line, std::int32_t shift) {
  return static_cast<std::int32_t>(
      std::clamp<std::int64_t>(std::int64_t{line} + shift, 0, INT32_MAX / 2));
}

bool names_any(const Outline& outline, LineSpan lines, const std::vector<std::string>& words) {
  for (std::int32_t line = lines.first; line <= lines.last && !words.empty(); ++line) {
    if (std::ranges::any_of(words, [&](const auto& word) { return outline.names(line, word); })) {
      return true;
    }
  }
  return false;
}

bool has_own_name(const FunctionEvidence& function) {
  return !function.name.word.empty() && !function.name.is_nested;
}

/// Whether the function could start on this line.
bool starts_at(const FunctionEvidence& function, const Outline& outline, std::int32_t line) {
  const std::string_view code = outline.code(line);
  if (!has_own_name(function)) {
    const auto has = [&](std::string_view mark) { return code.find(mark) != npos; };
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"func", "=>", "lambda", "|", "[", "->", "for", "do",
                                                "defer", "go "},
        has);
  }
  const std::string& word = function.name.word;
  if (outline.names(line, word)) {
    // A call names the function too, but is inside a block that is not the function's own.
    return outline.declares(line, word) || outline.declarations_of(word).empty() ||
           outline.block(line).last > line;
  }
  const bool is_preamble = code.starts_with('@') || code.starts_with("#[") ||
                           first_word(code) == "template" || first_word(code) == "static";
  for (std::int32_t next = line; is_preamble && next < line + kLongestPreamble;) {
    next = outline.block(next).last + 1;
    if (outline.declares(next, word)) return true;
    if (!outline.code(next).starts_with('@')) break;
  }
  return false;
}

/// Whether the function's last recorded line is alone, and far from all its others. Compilers now
/// and then give an instruction the line of inlined code without that code's file, so such a line
/// says nothing about the text.
bool is_outlier(const FunctionEvidence& function, std::int32_t line) {
  constexpr std::int32_t kFar = 100;
  const auto last = function.lines.rbegin();
  return function.lines.size() >= 3 && line == last->first && line - std::next(last)->first > kFar;
}

/// What speaks for one function lying `shift` lines from where it was recorded.
struct Support {
  int all = 0;
  /// The part of `all` that comes from names.
  int by_name = 0;
};

Support support_of(const FunctionEvidence& function, const Outline& outline, std::int32_t shift) {
  Support support;
  if (function.start_line > 0 &&
      starts_at(function, outline, shifted(function.start_line, shift))) {
    (has_own_name(function) ? support.by_name : support.all) += kStartsHere;
  }
  for (const auto& [recorded, callees] : function.lines) {
    const std::int32_t line = shifted(recorded, shift);
    if (!outline.is_code(line)) continue;
    support.all += kIsCode;
    if (outline.is_under(line, function.name.word)) support.by_name += kIsUnderName;
    if (names_any(outline, {line, line}, callees)) support.by_name += kNamesCallee;
  }
  support.all += support.by_name;
  return support;
}

/// What speaks against it.
struct Objections {
  /// Something that no compiler causes: a sample on a comment or past the end, or a start line
  /// without the name.
  bool is_certain = false;
  /// Lines that lie outside the function.
  int strays = 0;
  /// Lines whose callee is named on a line nearby instead.
  int near_misses = 0;

  bool any() const { return is_certain || strays + near_misses > 0; }
};

class TextJudge {
 public:
  TextJudge(const FileEvidence& evidence, const Outline& outline, std::string_view path)
      : evidence_(evidence),
        outline_(outline),
        may_shift_(!compiles_to_javascript(path)),
        is_kotlin_(extension_of(path) == "kt") {}

  Fit run(TextIdentity identity) {
    if (identity == TextIdentity::compiled) return {Fit::Verdict::flawless, kProven};
    Fit fit{.support = support_for(evidence_, outline_)};
    if (identity == TextIdentity::not_compiled) {
      first_change_ = 0;
      return {Fit::Verdict::contradicted, fit.support, place_functions()};
    }
    const auto spells = [&](const auto& entry) { return is_declared(entry.second); };
    if (fit.support == 0 && std::ranges::none_of(evidence_.functions, spells)) return fit;

    bool is_flawless = true;
    bool has_changed = false;
    std::size_t lines = 0;
    std::size_t strays = 0;
    for (const auto& [id, function] : evidence_.functions) {
      const Objections against = objections_to(function, 0);
      const bool is_absent = has_own_name(function) && function.is_defined_here &&
                             !evidence_.may_hide_inlining && !is_declared(function) &&
                             support_of(function, outline_, 0).by_name == 0;
      is_flawless &= !against.any() && !is_absent;
      lines += function.lines.size();
      strays += against.strays;
      if (against.is_certain || (against.any() && fits_better_elsewhere(function)) ||
          (against.near_misses >= 2 && has_shifted_within(function)) ||
          (is_absent && lies_in_another_function(function))) {
        has_changed = true;
        first_change_ = std::min(first_change_, first_line_of(function));
      }
    }
    // One generated function may lie anywhere, but not a large part of the file.
    has_changed |= fit.support == 0 || (strays >= 2 && 3 * strays > lines);
    if (!has_changed) {
      fit.verdict = is_flawless ? Fit::Verdict::flawless : Fit::Verdict::good;
      return fit;
    }
    fit.verdict = Fit::Verdict::contradicted;
    fit.misfits = place_functions();
    return fit;
  }

 private:
  bool is_declared(const FunctionEvidence& function) const {
    return !outline_.declarations_of(function.name.word).empty();
  }

  static std::int32_t first_line_of(const FunctionEvidence& function) {
    if (function.start_line > 0 || function.lines.empty()) return function.start_line;
    return function.lines.begin()->first;
  }

  bool is_near_miss(std::int32_t line, const std::vector<std::string>& callees) const {
    return !evidence_.may_hide_inlining &&
           !names_any(outline_, outline_.statement(line), callees) &&
           names_any(outline_, {line - kNearby, line + kNearby}, callees);
  }

  Objections objections_to(const FunctionEvidence& function, std::int32_t shift) const {
    Objections against;
    const bool declared = is_declared(function);
    std::size_t blanks = 0;
    for (const auto& [recorded, callees] : function.lines) {
      const std::int32_t line = shifted(recorded, shift);
      if (is_outlier(function, recorded) && !outline_.is_code(line)) continue;
      if (line > outline_.size()) {
        // Kotlin numbers the lines of inlined functions from the end of the file on.
        blanks += is_kotlin_ ? 0 : 1;
      } else if (!outline_.is_code(line)) {
        // The top level of a script is said to start on line 1, whatever is there.
        blanks += line > 1 || has_own_name(function) ? 1 : 0;
      } else if (evidence_.may_hide_inlining) {
        continue;
      } else if (declared && !outline_.is_under(line, function.name.word)) {
        ++against.strays;
      } else if (is_near_miss(line, callees)) {
        ++against.near_misses;
      }
    }
    against.strays += static_cast<int>(blanks);
    against.is_certain =
        evidence_.may_have_foreign_lines ? 3 * blanks > function.lines.size() : blanks > 0;
    if (function.start_line > 1 || (function.start_line == 1 && has_own_name(function))) {
      const std::int32_t start = shifted(function.start_line, shift);
      against.is_certain |= !outline_.is_code(start) || (declared && has_own_name(function) &&
                                                         !starts_at(function, outline_, start));
    }
    return against;
  }

  /// Whether lines were added or removed inside the function. Its last calls then all miss their
  /// callees by the same number of lines.
  bool has_shifted_within(const FunctionEvidence& function) const {
    std::map<std::int32_t, int> misses_by_shift;
    int misses = 0;
    for (const auto& [line, callees] : std::views::reverse(function.lines)) {
      if (names_any(outline_, outline_.statement(line), callees)) break;
      if (!is_near_miss(line, callees)) continue;
      ++misses;
      for (std::int32_t shift = -kNearby; shift <= kNearby; ++shift)
        misses_by_shift[shift] +=
            names_any(outline_, {line + shift, line + shift}, callees) ? 1 : 0;
    }
    return misses >= 2 && std::ranges::count(std::views::values(misses_by_shift), misses) > 0;
  }

  /// A generated function has a single line, or lies outside the functions that were written out.
  bool lies_in_another_function(const FunctionEvidence& function) const {
    return function.lines.size() >= 2 &&
           std::ranges::any_of(evidence_.functions, [&](const auto& other) {
             const std::int32_t around =
                 outline_.declaration_around(function.lines.begin()->first, other.second.name.word);
             return outline_.code(around).find('(') != npos;
           });
  }

  /// The shifts that nothing speaks against and that have the most support.
  std::vector<std::int32_t> best_shifts(const FunctionEvidence& function) const {
    std::set<std::int32_t> tried;
    for (const std::int32_t declaration : outline_.declarations_of(function.name.word)) {
      if (function.start_line > 0 && has_own_name(function)) {
        // A start line is the line of the name, unless there are decorators, which then begin it.
        std::int32_t start = declaration;
        for (std::int32_t above = start - 1; above > declaration - kLongestPreamble; --above) {
          if (outline_.code(above).starts_with('@') && starts_at(function, outline_, above))
            start = above;
        }
        tried.insert({start - function.start_line, declaration - function.start_line});
      } else if (!function.lines.empty() && !evidence_.may_hide_inlining) {
        const std::int32_t last = outline_.block(declaration).last - function.lines.rbegin()->first;
        for (std::int32_t shift = declaration - function.lines.begin()->first; shift <= last;
             ++shift) {
          tried.insert(shift);
        }
      }
    }
    std::vector<std::int32_t> best;
    int most = 0;
    for (const std::int32_t shift : tried) {
      const int support = support_of(function, outline_, shift).all;
      if (support < most) continue;
      const Objections against = objections_to(function, shift);
      if (against.is_certain || (against.strays > 0 && !evidence_.may_hide_inlining)) continue;
      if (std::exchange(most, support) < support) best.clear();
      best.push_back(shift);
    }
    return best;
  }

  /// One line fits somewhere else by chance too easily, so a function needs several.
  bool fits_better_elsewhere(const FunctionEvidence& function) const {
    if (function.lines.size() < 2) return false;
    const std::vector<std::int32_t> shifts = best_shifts(function);
    return !shifts.empty() && !objections_to(function, shifts.front()).any() &&
           support_of(function, outline_, shifts.front()).all >
               support_of(function, outline_, 0).all;
  }

  /// Places the functions from the top of the file down. Where a function's own evidence leaves a
  /// choice, it is taken to have moved as far as the one above it.
  std::map<FunctionId, FunctionFit> place_functions() const {
    std::vector<std::pair<std::int32_t, FunctionId>> in_order;
    in_order.reserve(evidence_.functions.size());
    for (const auto& [id, function] : evidence_.functions) {
      in_order.emplace_back(first_line_of(function), id);
    }
    std::ranges::sort(in_order);
    std::map<FunctionId, FunctionFit> fits;
    std::optional<std::int32_t> shift_above = 0;
    for (const auto& [line, id] : in_order) {
      const FunctionEvidence& function = evidence_.functions.at(id);
      if (line == 0) continue;
      const FunctionFit& fit = fits[id] = place(function, shift_above);
      if (fit.kind != FunctionFit::Kind::unknown) {
        shift_above = fit.shift;
      } else if (has_own_name(function)) {
        shift_above.reset();
      }
    }
    // Unless the next function is known to be in its place, a change may lie inside this one.
    bool is_next_in_place = false;
    for (const auto& [line, id] : std::views::reverse(in_order)) {
      if (line == 0) continue;
      FunctionFit& fit = fits.at(id);
      const bool is_in_place = fit.kind == FunctionFit::Kind::exact;
      if (is_in_place && !is_next_in_place) fit.kind = FunctionFit::Kind::approximate;
      if (has_own_name(evidence_.functions.at(id))) is_next_in_place = is_in_place;
    }
    std::erase_if(fits,
                  [](const auto& entry) { return entry.second.kind == FunctionFit::Kind::exact; });
    return fits;
  }

  FunctionFit place(const FunctionEvidence& function,
                    std::optional<std::int32_t> shift_above) const {
    using enum FunctionFit::Kind;
    const std::vector<std::int32_t> shifts = best_shifts(function);
    const bool is_above_changes = first_change_ != INT32_MAX && !function.lines.empty() &&
                                  function.lines.rbegin()->first < first_change_;
    std::optional<std::int32_t> shift;
    if (shifts.size() == 1) {
      shift = shifts.front();
    } else if (shift_above && std::ranges::count(shifts, *shift_above) > 0) {
      shift = shift_above;
    } else if (shifts.empty() && shift_above && !objections_to(function, *shift_above).any()) {
      // The function has no name to find it by, so it needs some other sign.
      const bool has_sign = support_of(function, outline_, *shift_above).all >
                            kIsCode * static_cast<int>(function.lines.size());
      if (has_sign || (is_above_changes && !has_own_name(function))) shift = shift_above;
    }
    if (!shift) return {unknown};
    if (*shift == 0 && (function.start_line > 0 || is_above_changes) &&
        !objections_to(function, 0).any())
      return {exact};
    if (!may_shift_) return {unknown};
    FunctionFit fit{approximate, *shift};
    // The body has changed somewhere above the first caller that misses its callee.
    bool has_drifted = false;
    for (const auto& [recorded, callees] : function.lines) {
      const std::int32_t line = shifted(recorded, *shift);
      has_drifted |= is_near_miss(line, callees);
      // An inlined line of another function has moved with that function, not with this one.
      const bool is_stray = is_declared(function) && !outline_.is_under(line, function.name.word);
      if (is_stray || (has_drifted && !names_any(outline_, {line, line}, callees)))
        fit.left_out.insert(recorded);
    }
    return fit;
  }

  const FileEvidence& evidence_;
  const Outline& outline_;
  /// Tools such as tsx and Vitest compile in memory, and the profile then has the file's path with
  /// the lines of the compiled code. Those cannot be moved back as a block.
  bool may_shift_;
  bool is_kotlin_;
  /// The first recorded line of the first function that is surely not in its place.
  std::int32_t first_change_ = INT32_MAX;
};

}  // namespace

int support_for(const FileEvidence& evidence, const Outline& outline, std::int32_t shift) {
  Support sum;
  for (const auto& [id, function] : evidence.functions) {
    const Support support = support_of(function, outline, shift);
    sum = {sum.all + support.all, sum.by_name + support.by_name};
  }
  return sum.by_name == 0 ? 0 : sum.all;
}

std::int32_t FunctionFit::place(std::int32_t line) const {
  return line <= 0 || kind == Kind::unknown || left_out.contains(line) ? 0 : shifted(line, shift);
}

const FunctionFit& Fit::of(FunctionId function) const {
  static const FunctionFit exact;
  const auto found = misfits.find(function);
  return found == misfits.end() ? exact : found->second;
}

Fit judge_text(const FileEvidence& evidence, const Outline& outline, std::string_view path,
               TextIdentity identity) {
  return TextJudge(evidence, outline, path).run(identity);
}

std::int32_t find_declaration(const FunctionEvidence& function, const FunctionFit& fit,
                              const Outline& outline) {
  if (const std::int32_t start = fit.place(function.start_line)) return start;
  if (!has_own_name(function)) return 0;
  for (const auto& [line, callees] : function.lines) {
    if (const std::int32_t found =
            outline.declaration_around(fit.place(line), function.name.word)) {
      return found;
    }
  }
  const auto all = outline.declarations_of(function.name.word);
  return all.size() == 1 ? all.front() : 0;
}

}  // namespace emberline
