#include "core/base/regex.h"

#include <re2/re2.h>

#include "core/base/error.h"
#include "core/base/text.h"

namespace emberline {
namespace {

re2::StringPiece piece(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace

Regex::Regex(const std::string& pattern, const std::string& field)
    : compiled_(std::make_shared<const re2::RE2>(pattern, re2::RE2::Quiet)) {
  if (!compiled_->ok()) {
    // RE2's message is `PROBLEM: PART OF THE PATTERN`.
    const std::string& error = compiled_->error();
    throw bad_field(field, quoted_excerpt(pattern) + " is not a regular expression: " +
                               error.substr(0, error.find(": ")) +
                               ". To match punctuation such as ( or *, put a backslash before it");
  }
}

std::optional<Regex> Regex::unless_empty(const std::string& pattern, const std::string& field) {
  if (pattern.empty()) return std::nullopt;
  return Regex(pattern, field);
}

std::string Regex::escape(std::string_view text) {
  // RE2's own QuoteMeta escapes every space and slash, which is hard to read in a filter.
  std::string pattern;
  for (const char c : text) {
    if (std::string_view("\\.+*?()|[]{}^$").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

bool Regex::found_in(std::string_view text) const {
  return re2::RE2::PartialMatch(piece(text), *compiled_);
}

bool Regex::matches_whole(std::string_view text) const {
  return re2::RE2::FullMatch(piece(text), *compiled_);
}

bool Regex::can_fill(const std::string& replacement) const {
  std::string problem;
  return compiled_->CheckRewriteString(replacement, &problem);
}

std::optional<std::string> Regex::fill(std::string_view text,
                                       const std::string& replacement) const {
  std::string filled;
  if (!re2::RE2::Extract(piece(text), *compiled_, replacement, &filled)) return std::nullopt;
  return filled;
}

}  // namespace emberline
