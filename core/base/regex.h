#pragma once
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace emberline {

/// A compiled regular expression in RE2's syntax, which is also pprof's. Matching takes linear time
/// whatever the pattern is. Copies are cheap, and threads may share one.
class Regex {
 public:
  /// Throws a `bad_field` error for the request's `field` if the pattern is not valid.
  Regex(const std::string& pattern, const std::string& field);
  /// Like the constructor, but returns nothing for an empty pattern, which turns a filter off.
  static std::optional<Regex> unless_empty(const std::string& pattern, const std::string& field);
  /// Returns a pattern that matches `text` literally. The pattern is not anchored.
  static std::string escape(std::string_view text);

  bool found_in(std::string_view text) const;
  bool matches_whole(std::string_view text) const;
  /// Whether `replacement` refers only to groups (`\0` to `\9`) that the pattern has.
  bool can_fill(const std::string& replacement) const;
  /// Returns `replacement` with `\0` to `\9` replaced by the groups of the first match in `text`,
  /// or nothing if there is no match. The rest of `text` is not part of the result.
  std::optional<std::string> fill(std::string_view text, const std::string& replacement) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace emberline
