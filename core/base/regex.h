#pragma once
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace emberline {

/// A pattern in pprof's syntax (RE2), which matches in linear time. Safe to share among threads.
class Regex {
 public:
  /// A bad pattern is an error that names `field`.
  Regex(const std::string& pattern, const std::string& field);
  /// Nothing for an empty pattern, which is how a filter is turned off.
  static std::optional<Regex> unless_empty(const std::string& pattern, const std::string& field);
  /// A pattern that matches exactly `text`.
  static std::string escape(std::string_view text);

  bool found_in(std::string_view text) const;
  bool matches_whole(std::string_view text) const;
  /// Whether `replacement` refers only to groups (`\0` to `\9`) that the pattern has.
  bool can_fill(const std::string& replacement) const;
  /// `replacement` with its groups filled from the first match in `text`, if there is one.
  std::optional<std::string> fill(std::string_view text, const std::string& replacement) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace emberline
