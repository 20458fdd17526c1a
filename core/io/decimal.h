#pragma once
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

// Exact parsing of the numbers in profiles, and arithmetic that detects overflow.
namespace emberline {

/// A decimal number, `digits` times ten to the `exponent`: 1.25 is {125, -2}. Readers use it
/// instead of a double, which would lose the nanoseconds of a timestamp and cannot hold 0.1
/// exactly.
struct Decimal {
  std::int64_t digits = 0;
  int exponent = 0;

  /// Parses text such as `-1.5e3`, or returns nothing unless all of `text` is a number. Significant
  /// digits that do not fit in an int64 are dropped; at least 18 are kept.
  static std::optional<Decimal> parse(std::string_view text);
  /// Returns the shortest decimal that converts back to `value`, or nothing for NaN and infinity.
  static std::optional<Decimal> of(double value);

  /// Returns the value times ten to the `power`, rounded half away from zero, or nothing if that
  /// does not fit. For example, `scaled(9)` turns seconds into nanoseconds.
  std::optional<std::int64_t> scaled(int power) const {
    return exponent + power == 0 ? digits : shifted(exponent + power);
  }
  /// Returns how many digits the value needs after the decimal point: 1 for 2.50.
  int decimals() const;
  double to_double() const;

 private:
  std::optional<std::int64_t> shifted(int places) const;
};

/// Returns nothing unless all of `text` is an integer that fits in `T`. White space, `+` and `0x`
/// are not accepted.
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

/// Throws the `bad_input` error for an input whose numbers do not fit in 64 bits.
[[noreturn]] void refuse_overflow();

/// The `checked_` functions call `refuse_overflow` if the result does not fit. Use them for costs
/// and times, where an error is better than a wrong figure.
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

/// Adds, giving INT64_MAX or -INT64_MAX on overflow. Use it for sums that are compared but never
/// shown.
inline std::int64_t saturating_add(std::int64_t a, std::int64_t b) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) return b < 0 ? -INT64_MAX : INT64_MAX;
  return sum;
}

/// Returns `end - start`, or 0 if `end` is the earlier. Throws if the difference overflows.
inline std::int64_t elapsed(std::int64_t start, std::int64_t end) {
  std::int64_t gap = 0;
  if (end <= start) return 0;
  if (__builtin_sub_overflow(end, start, &gap)) refuse_overflow();
  return gap;
}

}  // namespace emberline
