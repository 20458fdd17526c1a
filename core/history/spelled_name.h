#pragma once
#include <string>
#include <string_view>

namespace emberline {

/// How a function's name in a profile is spelled in its source code.
///
///     name in the profile                        word     is_nested
///     example.com/search/index.(*Index).Suggest  Suggest  false
///     example.com/search/index.Suggest.func1     Suggest  true
///     market.Book.lambda$depth$0(long)           depth    true
///     Shop.Cart.get_Total                        Total    true
///     <module>                                   (empty)
struct SpelledName {
  explicit SpelledName(std::string_view name);

  /// The identifier to look for. It is empty if the function has no name in the source.
  std::string word;
  /// The class, namespace or module whose name stands before `word`. It is empty if there is none.
  std::string owner;
  /// The function is a closure, an accessor or an initializer, and `word` names what is around it.
  bool is_nested = false;
};

}  // namespace emberline
