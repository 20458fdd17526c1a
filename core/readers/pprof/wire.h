#pragma once
#include <cstdint>
#include <string_view>

// Reads protobuf's wire format in place. The pprof reader uses this for the top level and for
// samples, which are too numerous to parse into generated message classes.
//
// A message is a series of fields. Each starts with a varint tag, `number << 3 | type`. A varint
// holds seven bits in each byte, lowest first, and the top bit is set in all bytes but the last.
namespace emberline::wire {

enum Type : std::uint8_t { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5 };

/// Reads a varint and moves `at` past it; false if it is cut short or too long.
inline bool read_varint(const char*& at, const char* end, std::uint64_t& value) {
  value = 0;
  for (int shift = 0; at != end && shift < 70; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(*at++);
    value |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

struct Field {
  std::uint64_t number = 0;
  Type type = kVarint;
  /// The value, if the type is `kVarint`.
  std::uint64_t varint = 0;
  /// The size of the payload that follows the header. It is 0 for `kVarint`.
  std::uint64_t length = 0;
};

/// Reads a field's tag and its varint value or length, and leaves `at` on the payload. Returns
/// false if they are malformed or cut short. It does not check that the payload fits before `end`.
inline bool read_header(const char*& at, const char* end, Field& field) {
  std::uint64_t tag = 0;
  if (!read_varint(at, end, tag)) return false;
  field = {.number = tag >> 3, .type = static_cast<Type>(tag & 7)};
  if (field.number == 0) return false;
  if (field.type == kVarint) return read_varint(at, end, field.varint);
  if (field.type == kBytes) return read_varint(at, end, field.length);
  field.length = field.type == kFixed64 ? 8 : 4;
  return field.type == kFixed64 || field.type == kFixed32;
}

/// Calls `visit(field, payload, whole)` for each field of `message`, where `whole` is the field's
/// bytes with its header. Stops and returns false if `visit` returns false or the message is
/// malformed.
template <class Visit>
bool for_each_field(std::string_view message, Visit visit) {
  const char* const end = message.data() + message.size();
  for (const char* at = message.data(); at != end;) {
    const char* const start = at;
    Field field;
    if (!read_header(at, end, field) || field.length > static_cast<std::size_t>(end - at)) {
      return false;
    }
    const std::string_view payload(at, field.length);
    at += field.length;
    if (!visit(field, payload, std::string_view(start, at))) return false;
  }
  return true;
}

/// Calls `take` with each varint of a repeated field, packed or not. Returns false if it is
/// malformed.
template <class Take>
bool for_each_number(const Field& field, std::string_view payload, Take take) {
  if (field.type == kVarint) take(field.varint);
  if (field.type != kBytes) return field.type == kVarint;
  const char* const end = payload.data() + payload.size();
  std::uint64_t value = 0;
  for (const char* at = payload.data(); at != end; take(value)) {
    if (!read_varint(at, end, value)) return false;
  }
  return true;
}

}  // namespace emberline::wire
