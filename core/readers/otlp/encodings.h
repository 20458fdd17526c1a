#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/io/input.h"
#include "core/io/json.h"

namespace emberline::otlp {

/// A cursor over a message in either of OTLP's encodings, protobuf and JSON, so that the schema is
/// written down once. A field has a number in the one and a name in the other.
///
///     in.fields([&] {
///       if (in.is(2, "line")) line = in.integer();
///     });
class Cursor {
 public:
  using Visit = std::function<void()>;
  virtual ~Cursor() = default;

  /// Reads the message at the cursor, and calls `visit` at each of its fields. A value that `visit`
  /// does not read is skipped.
  virtual void fields(const Visit& visit) = 0;
  /// Whether the cursor is at this field. It is false once the field's value has been read.
  virtual bool is(std::uint64_t number, std::string_view name) const = 0;
  /// Calls `visit` at each element of a repeated field of messages or strings.
  virtual void each(const Visit& visit) = 0;
  /// Reads a repeated field of integers. `is_fixed` says that protobuf has 64 bits for each.
  virtual void integers(bool is_fixed, const std::function<void(std::int64_t)>& take) = 0;
  virtual std::int64_t integer() = 0;
  virtual std::string text() = 0;
  /// Reads a boolean or a floating-point number, as text.
  virtual std::string scalar_text() = 0;

  /// Whether a field had another type than the schema says, as in other versions and signals.
  bool has_wrong_type = false;
};

/// The message is the next `size` bytes of `in`, or all the rest if there are fewer. The cursor
/// throws `Damaged` where the message is malformed or cut short.
std::unique_ptr<Cursor> protobuf_cursor(Input& in, std::uint64_t size);
inline constexpr std::uint64_t kToTheEnd = UINT64_MAX;

/// The cursor starts at the value of the member `key`.
std::unique_ptr<Cursor> json_cursor(JsonReader& json, std::string_view key);

}  // namespace emberline::otlp
