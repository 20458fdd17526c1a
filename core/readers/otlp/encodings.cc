#include "core/readers/otlp/encodings.h"

#include <functional>

#include <fmt/format.h>

#include "core/io/binary.h"
#include "core/readers/pprof/wire.h"

namespace emberline::otlp {
namespace {

class ProtobufCursor : public Cursor {
 public:
  ProtobufCursor(Input& in, std::uint64_t size)
      : in_(in), file_(in), field_{.type = wire::kBytes, .length = size} {}

  void fields(const Visit& visit) override {
    if (!take(wire::kBytes)) return;
    const bool is_open_ended = field_.length == kToTheEnd;
    const std::uint64_t end = is_open_ended ? kToTheEnd : in_.offset() + field_.length;
    while (in_.offset() < end && !(is_open_ended && in_.at_end())) {
      read_header(end);
      const std::uint64_t next = in_.offset() + field_.length;
      visit();
      while (in_.offset() < next)
        file_.bytes(std::min<std::uint64_t>(next - in_.offset(), 1 << 16));
    }
    field_.number = 0;
  }

  bool is(std::uint64_t number, std::string_view) const override { return field_.number == number; }
  void each(const Visit& visit) override { visit(); }

  void integers(bool is_fixed, const std::function<void(std::int64_t)>& take_one) override {
    if (field_.type != wire::kBytes) return take_one(integer());
    take(wire::kBytes);
    std::string_view packed = file_.bytes(field_.length);
    if (is_fixed) {
      for (; packed.size() >= 8; packed.remove_prefix(8))
        take_one(load_number<std::int64_t>(&packed.front()));
      has_wrong_type |= !packed.empty();
    } else {
      has_wrong_type |= !wire::for_each_number(
          field_, packed, [&](std::uint64_t value) { take_one(static_cast<std::int64_t>(value)); });
    }
  }

  std::int64_t integer() override {
    if (field_.type == wire::kFixed64 && take(wire::kFixed64)) return file_.number<std::int64_t>();
    return take(wire::kVarint) ? static_cast<std::int64_t>(field_.varint) : 0;
  }

  std::string text() override {
    return take(wire::kBytes) ? std::string(file_.bytes(field_.length)) : "";
  }

  std::string scalar_text() override {
    if (field_.type == wire::kFixed64) return fmt::format("{}", std::bit_cast<double>(integer()));
    return integer() != 0 ? "true" : "false";
  }

 private:
  /// Marks the field as read, and returns whether it has this type.
  bool take(wire::Type type) {
    field_.number = 0;
    has_wrong_type |= field_.type != type;
    return field_.type == type;
  }

  void read_header(std::uint64_t end) {
    constexpr std::size_t kLongestHeader = 20;
    const std::string_view bytes = in_.peek(kLongestHeader);
    const char* at = bytes.data();
    const char* const last = at + bytes.size();
    if (!wire::read_header(at, last, field_))
      throw file_.damaged(at == last ? "the file is cut short" : "a field is damaged");
    in_.skip(at - bytes.data());
    if (in_.offset() > end || field_.length >= kToTheEnd / 2 || field_.length > end - in_.offset())
      throw file_.damaged("a field is damaged");
  }

  Input& in_;
  BinaryReader file_;
  wire::Field field_;
};

class JsonCursor : public Cursor {
 public:
  JsonCursor(JsonReader& json, std::string_view key) : json_(json), key_(key) {}

  void fields(const Visit& visit) override {
    json_.members([&](std::string_view key) {
      key_ = key;
      visit();
    });
    key_ = {};
  }

  bool is(std::uint64_t, std::string_view name) const override { return key_ == name; }

  void each(const Visit& visit) override {
    json_.items(std::cref(visit));
    key_ = {};
  }

  void integers(bool, const std::function<void(std::int64_t)>& take) override {
    each([&] { take(integer()); });
  }

  /// A 64-bit number is written as a string. An address may need all 64 bits.
  std::int64_t integer() override {
    const std::string digits = text();
    const std::optional<std::uint64_t> large = parse_integer<std::uint64_t>(digits);
    return large ? static_cast<std::int64_t>(*large) : parse_integer(digits).value_or(0);
  }

  std::string text() override {
    key_ = {};
    return std::string(json_.text());
  }

  std::string scalar_text() override {
    key_ = {};
    if (json_.peek() == JsonReader::Kind::literal) return json_.boolean() ? "true" : "false";
    return fmt::format("{}", json_.number().value_or(Decimal{}).to_double());
  }

 private:
  JsonReader& json_;
  std::string_view key_;
};

}  // namespace

std::unique_ptr<Cursor> protobuf_cursor(Input& in, std::uint64_t size) {
  return std::make_unique<ProtobufCursor>(in, size);
}

std::unique_ptr<Cursor> json_cursor(JsonReader& json, std::string_view key) {
  return std::make_unique<JsonCursor>(json, key);
}

}  // namespace emberline::otlp
