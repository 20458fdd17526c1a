#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <vector>

#include <llvm/Demangle/Demangle.h>

#include "core/symbols/brackets.h"
#include "core/symbols/manglings.h"

namespace emberline {
namespace {

using std::string_view;

/// Returns the character that `$code$` stands for in a legacy name, or 0 if the code is unknown.
/// For example, `$LT$` is `<` and `$u20$` is a space.
char unescape(string_view code) {
  constexpr std::array<string_view, 8> kCodes = {"SP", "BP", "RF", "LT", "GT", "LP", "RP", "C"};
  constexpr string_view kMeanings = "@*&<>(),";
  if (const auto* known = std::ranges::find(kCodes, code); known != kCodes.end()) {
    return kMeanings[static_cast<std::size_t>(known - kCodes.begin())];
  }
  unsigned value = 0;
  if (code.starts_with('u')) std::from_chars(code.begin() + 1, code.end(), value, 16);
  return value >= ' ' && value <= '~' ? static_cast<char>(value) : '\0';
}

/// Appends one component of a legacy name to `path`, decoding its escapes and `..` for `::`.
void append_legacy_part(std::string& path, string_view part) {
  if (part.starts_with("_$")) part.remove_prefix(1);
  while (!part.empty()) {
    constexpr std::size_t kLongestEscape = 5;
    const std::size_t close = part.substr(0, kLongestEscape).find('$', 1);
    const bool is_escape = part[0] == '$' && close != string_view::npos;
    if (const char meaning = is_escape ? unescape(part.substr(1, close - 1)) : '\0') {
      path += meaning;
      part.remove_prefix(close + 1);
    } else if (part.starts_with("..")) {
      path += "::";
      part.remove_prefix(2);
    } else {
      path += part[0];
      part.remove_prefix(1);
    }
  }
}

/// Whether `part` is the last component of a legacy name: `h` and 16 hexadecimal digits.
bool is_legacy_hash(string_view part) {
  return part.size() == 17 && part[0] == 'h' &&
         part.find_first_not_of("0123456789abcdef", 1) == string_view::npos;
}

/// Demangles `_ZN`, components that each start with their length, a hash, and `E`:
/// `_ZN3std2io5stdin17h0123456789abcdefE` is `std::io::stdin`. LLVM would read this as C++ and
/// leave the hash and the escapes in. The scheme has no back references, so it needs no budget.
std::optional<std::string> demangle_legacy(string_view name) {
  name.remove_prefix(3);
  std::string path;
  for (;;) {
    std::size_t length = 0;
    const auto [digits_end, error] = std::from_chars(name.begin(), name.end(), length);
    name = {digits_end, name.end()};
    if (error != std::errc{} || length >= name.size()) return std::nullopt;
    const string_view part = name.substr(0, length);
    name.remove_prefix(length);
    if (name == "E" || name.starts_with("E.")) {
      return is_legacy_hash(part) && !path.empty() ? std::optional(path) : std::nullopt;
    }
    if (!path.empty()) path += "::";
    append_legacy_part(path, part);
  }
}

/// Estimates the work of printing a v0 name, because LLVM's printer has no limit on its output. It
/// follows the grammar in Rust's RFC 2603, back references included, with an explicit stack of the
/// rules still to be matched. Each method that returns bool returns false to reject the name.
class V0PrintCost {
 public:
  V0PrintCost(string_view body, std::size_t& budget) : text_(body), budget_(budget) {}

  /// Whether the name follows the grammar and can be printed within the budget.
  bool fits() {
    expect({Rule::path});
    while (!pending_.empty()) {
      const Pending next = pending_.back();
      pending_.pop_back();
      if (next.rule == Rule::resume) at_ = next.at;
      if (!spend(budget_, 2) || at_ > text_.size() || !follow(next.rule)) return false;
    }
    return true;
  }

 private:
  /// The grammar's productions. The plural ones are lists, and `resume` returns from a back
  /// reference.
  enum class Rule {
    path,
    type,
    constant,
    name,
    disambiguator,
    lifetime,
    types,
    arguments,
    traits,
    bindings,
    resume
  };
  struct Pending {
    Rule rule;
    /// The position to return to. Only `Rule::resume` uses it.
    std::size_t at;
  };

  /// Consumes one character. Past the end it returns 0 and still advances, which `fits` detects.
  char take() { return ++at_ <= text_.size() ? text_[at_ - 1] : '\0'; }
  bool take(char wanted) {
    const bool found = at_ < text_.size() && text_[at_] == wanted;
    if (found) ++at_;
    return found;
  }

  /// Schedules `rules` to be matched next, in the order given. Always returns true.
  bool expect(std::initializer_list<Rule> rules) {
    for (const Rule rule : rules) pending_.push_back({rule, at_});
    std::reverse(pending_.end() - std::ssize(rules), pending_.end());
    return true;
  }

  /// Reads a base-62 number that ends in `_`. A huge value is capped just above the text's length,
  /// so that it cannot overflow and is no valid position.
  std::size_t number() {
    constexpr string_view kDigits =
        "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (take('_')) return 0;
    std::size_t value = 0;
    for (std::size_t digit = 0; (digit = kDigits.find(take())) != string_view::npos;) {
      value = std::min(value * kDigits.size() + digit, text_.size());
      spend(budget_, 1);
    }
    return value + 1;
  }

  /// Matches `rule` at the earlier position that a back reference gives, and then resumes here.
  bool refer_back(Rule rule) {
    const std::size_t target = number();
    if (target >= at_) return false;
    expect({rule, Rule::resume});
    at_ = target;
    return true;
  }

  /// Reads an identifier: an optional `u` for Punycode, a decimal length, and that many bytes.
  bool name() {
    take('u');
    std::size_t length = 0;
    if (!take('0')) {
      const string_view rest = text_.substr(std::min(at_, text_.size()));
      const auto [end, error] = std::from_chars(rest.begin(), rest.end(), length);
      if (error != std::errc{} || length > rest.size()) return false;
      at_ += static_cast<std::size_t>(end - rest.begin());
    }
    take('_');
    at_ += length;
    return spend(budget_, length);
  }

  /// Reads an optional `for<'a, …>`, which prints a name for each lifetime that it counts.
  bool binder() { return !take('G') || spend(budget_, 8 * number()); }

  bool path() {
    using enum Rule;
    switch (take()) {
      case 'C':
        return expect({disambiguator, name});
      case 'M':
        return expect({disambiguator, path, type});
      case 'X':
        return expect({disambiguator, path, type, path});
      case 'Y':
        return expect({type, path});
      case 'N':
        take();
        return expect({path, disambiguator, name});
      case 'I':
        return expect({path, arguments});
      case 'B':
        return refer_back(path);
      default:
        return false;
    }
  }

  bool type() {
    using enum Rule;
    const char tag = take();
    switch (tag) {
      case 'A':
        return expect({type, constant});
      case 'R':
      case 'Q':
        return expect({lifetime, type});
      case 'S':
      case 'P':
      case 'O':
        return expect({type});
      case 'T':
        return expect({types});
      case 'F':
        if (!binder()) return false;
        take('U');
        return take('K') && !take('C') ? expect({name, types, type}) : expect({types, type});
      case 'D':
        return binder() && expect({traits, lifetime});
      case 'B':
        return refer_back(type);
      default:
        // A lower-case letter is a primitive type.
        if (tag >= 'a' && tag <= 'z') return true;
        --at_;
        return expect({path});
    }
  }

  bool follow(Rule rule) {
    switch (rule) {
      case Rule::path:
        return path();
      case Rule::type:
        return type();
      case Rule::name:
        return name();
      case Rule::constant:
        if (take('B')) return refer_back(Rule::constant);
        if (take() != 'p') number();
        return true;
      case Rule::disambiguator:
      case Rule::lifetime:
        if (take(rule == Rule::lifetime ? 'L' : 's')) number();
        return true;
      case Rule::types:
        return take('E') || expect({Rule::type, rule});
      case Rule::arguments:
        if (take('E')) return true;
        if (text_.substr(at_).starts_with('L')) return expect({Rule::lifetime, rule});
        return expect({take('K') ? Rule::constant : Rule::type, rule});
      case Rule::traits:
        return take('E') || expect({Rule::path, Rule::bindings, rule});
      case Rule::bindings:
        return !take('p') || expect({Rule::name, Rule::type, rule});
      case Rule::resume:
        break;
    }
    return true;
  }

  string_view text_;
  std::size_t& budget_;
  std::size_t at_ = 0;
  std::vector<Pending> pending_;
};

}  // namespace

std::optional<std::string> finish_legacy_rust(string_view name) {
  // LLVM may add a suffix after the hash, which demanglers print as `.llvm.7` or ` (.llvm.7)`.
  const std::size_t hash = name.rfind("::h");
  const string_view last = hash == string_view::npos ? "" : name.substr(hash + 2);
  const bool has_hash = hash > 0 && is_legacy_hash(last.substr(0, find_any<'.', ' '>(last)));
  // Some tools drop only the hash. Other languages have `$` in names too, but not these escapes.
  const auto has = [&](string_view escape) { return name.find(escape) != string_view::npos; };
  const bool has_escapes = has("$") && !name.starts_with("_ZN") && !name.starts_with("__ZN") &&
                           ((has("$LT$") && has("$GT$")) || has("$u7b$"));
  if (!has_hash && !has_escapes) return std::nullopt;
  if (has_hash) name = name.substr(0, hash);
  std::string path;
  for (std::size_t end = 0; (end = name.find("::")) != string_view::npos;) {
    append_legacy_part(path, name.substr(0, end + 2));
    name.remove_prefix(end + 2);
  }
  append_legacy_part(path, name);
  return path;
}

std::optional<std::string> demangle_rust(string_view name, DemangleMode mode, std::size_t& budget) {
  if (name.starts_with("_ZN")) return demangle_legacy(name);
  if (!name.starts_with("_R")) return std::nullopt;
  name = name.substr(0, name.find('.'));
  if (!V0PrintCost(name.substr(2), budget).fits()) return std::nullopt;
  const std::unique_ptr<char, decltype(&std::free)> text(llvm::rustDemangle(name), &std::free);
  if (!text) return std::nullopt;
  return mode == DemangleMode::simple ? without_groups(text.get(), "<") : text.get();
}

}  // namespace emberline
