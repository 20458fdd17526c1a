#include "core/io/decimal.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"

namespace emberline {
namespace {

constexpr auto kPowers = [] {
  std::array<std::int64_t, 19> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

/// Exponents are clamped to this size. Beyond it a number rounds to 0 or overflows anyway.
constexpr int kLargestExponent = 1000;

/// Removes a leading `+` or `-`, and returns whether it was `-`.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

}  // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) {
  const bool negative = take_sign(text);
  Decimal number;
  bool any_digit = false;
  bool in_fraction = false;
  bool is_full = false;
  for (; !text.empty() && text[0] != 'e' && text[0] != 'E'; text.remove_prefix(1)) {
    if (text[0] == '.' && !in_fraction) {
      in_fraction = true;
      continue;
    }
    if (!is_digit(text[0])) return std::nullopt;
    any_digit = true;
    const int digit = text[0] - '0';
    is_full = is_full || number.digits > INT64_MAX / 10 || number.digits * 10 > INT64_MAX - digit;
    if (!is_full) {
      number.digits = number.digits * 10 + digit;
      number.exponent -= in_fraction ? 1 : 0;
    } else if (!in_fraction) {
      ++number.exponent;
    }
  }
  if (!any_digit) return std::nullopt;
  if (!text.empty()) {
    text.remove_prefix(1);
    const bool down = take_sign(text);
    if (!is_digits(text)) return std::nullopt;
    const int size =
        std::min(parse_integer<int>(text).value_or(kLargestExponent), kLargestExponent);
    number.exponent += down ? -size : size;
  }
  number.exponent = std::clamp(number.exponent, -kLargestExponent, kLargestExponent);
  if (negative) number.digits = -number.digits;
  return number;
}

std::optional<Decimal> Decimal::of(double value) {
  std::array<char, 32> text{};
  return parse({text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr});
}

std::optional<std::int64_t> Decimal::shifted(int places) const {
  const auto distance = static_cast<std::size_t>(std::abs(places));
  if (digits == 0 || (places < 0 && distance >= kPowers.size())) return 0;
  if (distance >= kPowers.size()) return std::nullopt;
  const std::int64_t power = kPowers[distance];
  // The second term is 1 or -1 if the remainder is at least half of `power`, and otherwise 0.
  if (places < 0) return digits / power + digits % power * 2 / power;
  std::int64_t product = 0;
  return __builtin_mul_overflow(digits, power, &product) ? std::nullopt : std::optional(product);
}

int Decimal::decimals() const {
  int count = digits == 0 ? 0 : std::max(-exponent, 0);
  for (std::int64_t rest = digits; count > 0 && rest % 10 == 0; rest /= 10) --count;
  return count;
}

double Decimal::to_double() const {
  const auto value = static_cast<double>(digits);
  if (exponent == 0) return value;
  // Dividing by an exact power rounds once; multiplying by its inverse would round twice.
  return exponent < 0 ? value / std::pow(10.0, -exponent) : value * std::pow(10.0, exponent);
}

void refuse_overflow() {
  throw bad_input("its values or times come to more than a 64-bit number holds");
}

std::int64_t checked_round(double value) {
  if (!(std::abs(value) < 0x1p63)) refuse_overflow();
  return std::llround(value);
}

}  // namespace emberline
