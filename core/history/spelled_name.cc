#include "core/history/spelled_name.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/history/words.h"

namespace emberline {
namespace {

/// Stands in a list of words for a part that has no name, such as `{lambda()#1}`.
constexpr std::string_view kUnnamed = "{}";

/// The identifiers of a name, outside its brackets.
std::vector<std::string_view> words_of(std::string_view name) {
  std::vector<std::string_view> words;
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char letter = name[at];
    const std::string_view word = first_word(name.substr(at));
    if (depth == 0 && word == "operator") {
      // What follows is a symbol, which may look like a bracket. A lambda's body is `operator()`.
      const bool is_lambda =
          name.substr(at).starts_with("operator()") && (words.empty() || words.back() == kUnnamed);
      words.push_back(is_lambda ? kUnnamed : word);
      if (name.find("{lambda", at) != npos) words.push_back(kUnnamed);
      break;
    }
    if (!word.empty()) {
      if (depth == 0) words.push_back(word);
      at += word.size() - 1;
    } else if (std::string_view("<([{").find(letter) != npos) {
      // `<module>`, `Book.<init>` and `run::{{closure}}` are parts of their own, unlike
      // `List<int>`.
      const bool is_own_part = at == 0 || name[at - 1] == '.' || name[at - 1] == ':';
      if (depth++ == 0 && is_own_part) words.push_back(kUnnamed);
    } else if (std::string_view(">)]}").find(letter) != npos && (at == 0 || name[at - 1] != '-')) {
      depth = std::max(depth - 1, 0);
    }
  }
  return words;
}

std::string_view without_digits(std::string_view word) {
  return word.substr(0, word.find_last_not_of("0123456789") + 1);
}

/// What compilers append to a function that they have copied or split, such as `.constprop.0`.
bool is_suffix(std::string_view word) {
  constexpr std::size_t kRustHash = 17;
  const bool is_hash = word.size() == kRustHash && word.front() == 'h' &&
                       word.find_first_not_of("0123456789abcdef", 1) == npos;
  return is_hash || without_digits(word).empty() ||
         is_among(word, {"constprop", "isra", "cold", "lto_priv", "llvm", "const", "fm", "abi0"});
}

bool names_closure(std::string_view word) {
  return word == kUnnamed ||
         (without_digits(word) != word &&
          is_among(without_digits(word), {"func", "gowrap", "deferwrap", "range"}));
}

}  // namespace

SpelledName::SpelledName(std::string_view name) {
  if (name.empty()) return;
  std::vector<std::string_view> words = words_of(name);
  if (name.find(".part.") != npos) std::erase(words, "part");
  for (; !words.empty() && (is_suffix(words.back()) || names_closure(words.back()));
       words.pop_back()) {
    is_nested |= names_closure(words.back());
  }
  // Go's `init` also runs the initializers of variables, wherever those are.
  if (!words.empty() && (words.back() != "init" || name.find(".init") == npos)) word = words.back();
  if (words.size() > 1 && !name.starts_with("(anonymous namespace)::" + word))
    owner = words[words.size() - 2];
  // Go numbers a closure inside another, or one that was inlined, as in `Walk.5`.
  const std::string_view unnumbered = without_digits(name);
  is_nested |= unnumbered != name && unnumbered.ends_with(word + ".");
  // Java, Scala, Ruby and Swift put the mark of a closure in front.
  is_nested |= name.find("lambda$") != npos || name.find("$anonfun$") != npos ||
               name.starts_with("block ") || name.starts_with('#') ||
               name.find("closure #") != npos;
  if (is_nested && word == "in") word.clear();
  // A property of C# or Swift, and a constructor of C#, which also runs the fields' initializers.
  const bool is_accessor = word.size() > 4 &&
                           (word.starts_with("get_") || word.starts_with("set_")) &&
                           word[4] >= 'A' && word[4] <= 'Z';
  const bool is_named_by_owner = name.find("..ctor") != npos || name.find("..cctor") != npos ||
                                 name.ends_with(".getter") || name.ends_with(".setter");
  if (is_accessor && !owner.empty()) word.erase(0, 4);
  if (is_named_by_owner) word = std::exchange(owner, {});
  is_nested |= is_named_by_owner || (is_accessor && !owner.empty());
}

}  // namespace emberline
