#include "protocol/json_encoder.h"

#include <array>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/base/characters.h"
#include "core/base/growth.h"
#include "core/base/text.h"

namespace emberline {

void JsonEncoder::start_value() {
  // This is enough for most values. A longer one makes the text double, as a string does.
  constexpr std::size_t kUsualValue = 256;
  make_room(text_, kUsualValue);
  if (std::exchange(needs_comma_, true)) text_ += ',';
}

/// Appends the value that the serializer was given.
void JsonEncoder::drain() {
  start_value();
  std::array<char, 1024> buffer;
  do {
    text_ += serializer_.read(buffer.data(), buffer.size());
  } while (!serializer_.done());
}

void JsonEncoder::open(char bracket) {
  start_value();
  text_ += bracket;
  needs_comma_ = false;
}

void JsonEncoder::close(char bracket) {
  text_ += bracket;
  needs_comma_ = true;
}

void JsonEncoder::field(std::string_view name) {
  open('"');
  text_ += name;
  text_ += '"';
  text_ += ':';
}

void JsonEncoder::key(std::string_view name) {
  string(name);
  text_ += ':';
  needs_comma_ = false;
}

void JsonEncoder::string(std::string_view text) {
  const std::string repaired = is_utf8(text) ? std::string() : repair_utf8(text);
  serializer_.reset(repaired.empty() ? text : repaired);
  drain();
}

void JsonEncoder::real(double number) {
  if (!std::isfinite(number)) return value(nullptr);
  // Boost writes the double 100 as `1E2`, which clients read as a float.
  const bool is_whole = std::abs(number) < 1e15 && number == std::trunc(number);
  is_whole ? whole(static_cast<std::int64_t>(number)) : value(number);
}

void JsonEncoder::whole(std::int64_t number) {
  const fmt::format_int digits(number);
  encoded({digits.data(), digits.size()});
}

void JsonEncoder::whole(std::uint64_t number) {
  const fmt::format_int digits(number);
  encoded({digits.data(), digits.size()});
}

void JsonEncoder::value(const Json& json) {
  serializer_.reset(&json);
  drain();
}

void JsonEncoder::encoded(std::string_view json) {
  start_value();
  text_ += json;
}

std::string JsonEncoder::finish() && { return escape_unsafe_in_json(std::move(text_)); }

}  // namespace emberline
