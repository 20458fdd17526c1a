#pragma once
#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/units.h"
#include "core/view/view.h"
#include "protocol/shapes.h"

// From the text of an option's value to its type. A mistake is thrown as `bad_usage`.
namespace emberline {

inline Error bad_usage(const std::string& message) { return {ErrorKind::bad_argument, message}; }

/// Reads the likes of `1.5s` or `512MB`, as nanoseconds or bytes. The unit must be of the same
/// family as `usual`, which is taken if there is none.
inline std::int64_t parse_amount(const std::string& text, const char* usual,
                                 const std::string& example) {
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto unit = find_unit(*rest == '\0' ? usual : rest);
  if (error != std::errc() || !unit || unit->family != find_unit(usual)->family || !(number >= 0)) {
    throw bad_usage("expected " + example + ", got " + quoted_excerpt(text));
  }
  return std::llround(std::min(number * unit->size, 1e18));
}

/// Reads `text` into a field of any type that an option can have. A list gains one item.
template <class T>
void parse_value(const std::string& text, T& out) {
  const auto expected = [&](const std::string& what) {
    return bad_usage("expected " + what + ", got " + quoted_excerpt(text));
  };
  if constexpr (std::is_same_v<T, bool>) {
    const std::string word = to_lower(text);
    out = word == "true" || word == "t" || word == "1";
    if (!out && word != "false" && word != "f" && word != "0") throw expected("true or false");
  } else if constexpr (std::is_arithmetic_v<T>) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), out);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(out)) {
      throw expected(std::is_integral_v<T> ? "a whole number from 0" : "a number");
    }
  } else if constexpr (std::is_enum_v<T>) {
    const std::vector<std::string>& names = enum_names<T>();
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) throw expected("one of " + join(names, ", "));
    out = static_cast<T>(found - names.begin());
  } else if constexpr (std::is_same_v<T, std::optional<TimeRange>>) {
    const std::vector<std::string_view> ends = split(text, ':');
    if (ends.size() != 2) throw expected("START:END, such as 1.5s:2s, 300ms: or :2s");
    const auto moment = [](std::string_view end, std::int64_t otherwise) {
      return end.empty() ? otherwise : parse_amount(std::string(end), "s", "a time such as 1.5s");
    };
    out = TimeRange{moment(ends[0], 0), moment(ends[1], INT64_MAX)};
  } else if constexpr (std::is_same_v<T, std::optional<std::int64_t>>) {
    out = parse_amount(text, "s", "a time such as 1.5s");
  } else if constexpr (std::is_same_v<T, RowFilter>) {
    out = parse_row_filter(text);
  } else if constexpr (kIs<T, std::vector>) {
    parse_value(text, out.emplace_back());
  } else {
    out = text;
  }
}

inline std::uint64_t parse_size(const std::string& text) {
  return static_cast<std::uint64_t>(parse_amount(text, "B", "a size such as 512MB or 8GB"));
}

}  // namespace emberline
