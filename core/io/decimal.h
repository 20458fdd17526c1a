#pragma once
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace emberline {

/// A number as its text gave it: `digits` times ten to the `exponent`. A double would lose the
/// nanoseconds of a timestamp, and turn 0.1 + 0.2 into something else than 0.3.
struct Decimal {
  std::int64_t digits = 0;
  int exponent = 0;

  /// The whole of `text`: a sign, digits, a fraction and an exponent. Keeps 18 digits at least.
  static std::optional<Decimal> parse(std::string_view text);
  static std::optional<Decimal> of(double value);

  /// The value times ten to the `power`, rounded; nothing if that does not fit.
  std::optional<std::int64_t> scaled(int power) const {
    return exponent + power == 0 ? digits : shifted(exponent + power);
  }
  /// How many digits it needs after the point.
  int decimals() const;
  double to_double() const;

 private:
  std::optional<std::int64_t> shifted(int places) const;
};

/// The whole of `text` as an integer of type `T`.
template <class T = std::int64_t>
std::optional<T> parse_integer(std::string_view text, int base = 10) {
  T value{};
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value, base);  // NOLINT(*-data-usage)
  return result.ec == std::errc{} && result.ptr == end ? std::optional(value) : std::nullopt;
}

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether `text` is one digit or more, and nothing else.
constexpr bool is_digits(std::string_view text) {
  for (const char c : text) {
    if (!is_digit(c)) return false;
  }
  return !text.empty();
}

/// Throws the error for a file whose numbers do not fit.
[[noreturn]] void refuse_overflow();

/// For costs and times, which must be exact or refused.
inline std::int64_t checked_add(std::int64_t a, std::int64_t b) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) refuse_overflow();
  return sum;
}
inline std::int64_t checked_multiply(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) refuse_overflow();
  return product;
}
std::int64_t checked_round(double value);

/// Stops at the ends of the range. For sums that are only compared, and never shown.
inline std::int64_t saturating_add(std::int64_t a, std::int64_t b) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) return b < 0 ? -INT64_MAX : INT64_MAX;
  return sum;
}

/// The time from `start` to `end`; 0 if it runs backward.
inline std::int64_t elapsed(std::int64_t start, std::int64_t end) {
  std::int64_t gap = 0;
  if (end <= start) return 0;
  if (__builtin_sub_overflow(end, start, &gap)) refuse_overflow();
  return gap;
}

}  // namespace emberline
