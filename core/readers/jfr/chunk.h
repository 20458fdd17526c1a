#pragma once
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/io/binary.h"
#include "core/readers/common/samples.h"
#include "core/readers/reader.h"

namespace emberline::jfr {

inline constexpr std::size_t kHeaderSize = 68;

struct Type;

struct Field {
  std::string name;
  std::uint64_t type_id = 0;
  const Type* type = nullptr;
  bool pooled = false;
  bool is_array = false;
};

struct Type {
  enum class Encoding { fields, varint, byte, four_bytes, eight_bytes, string };
  std::uint64_t id = 0;
  std::string name;
  Encoding encoding = Encoding::fields;
  std::vector<Field> fields;
};

class Chunk;

/// A value in a chunk, decoded only as far as it is asked. Types and their fields differ between
/// JDKs, so they go by name; what is not there is null, and reads as 0 or empty.
class Value {
 public:
  Value() = default;
  Value(Chunk* chunk, const Type* type, std::size_t at) : chunk_(chunk), type_(type), at_(at) {}

  explicit operator bool() const { return type_ != nullptr; }
  const Type& type() const { return *type_; }
  /// The same for all references to one constant; 0 for null.
  std::size_t identity() const { return at_; }

  /// Follows a reference to a constant.
  Value operator[](std::string_view field) const;
  std::vector<Value> items(std::string_view field) const;
  std::int64_t integer() const;
  /// Of a string, or of a type that wraps one, such as a symbol.
  std::string text() const;

 private:
  const Field* seek(std::string_view name, std::size_t& at) const;
  Value item_at(const Field& field, std::size_t at) const;

  Chunk* chunk_ = nullptr;
  const Type* type_ = nullptr;
  std::size_t at_ = 0;
};

/// A self-contained part of a recording: events, their types, and pools of constants. Whatever
/// does not decode throws `Damaged`.
class Chunk {
 public:
  /// `bytes` starts with the header, and lies at `offset` in the file.
  Chunk(std::string_view bytes, std::uint64_t offset, ReadContext& context);

  std::int64_t start_nanos() const { return header(32); }
  std::int64_t duration_nanos() const { return header(40); }
  std::int64_t nanos_at(std::int64_t ticks) const;

  /// In the file's order, which is not that of time. A damaged event is skipped, with a warning.
  void for_each_event(const std::function<void(const Value&)>& visit);

 private:
  friend class Value;

  std::int64_t header(std::size_t at) const {
    return load_number<std::int64_t>(bytes_.data() + at, std::endian::big);
  }
  Damaged damaged(const std::string& problem, std::size_t at) const {
    return {problem, offset_ + at};
  }
  void for_each_record(const std::function<void(std::uint64_t type, std::size_t at)>& visit);
  void spend(std::uint64_t steps);
  void read_metadata(std::size_t at);
  void read_pools(std::size_t at);
  Value constant(const Type* type, std::uint64_t key);

  std::string_view take(std::size_t& at, std::uint64_t size) const;
  std::uint64_t varint(std::size_t& at) const;
  std::size_t count(std::size_t& at) const;
  std::string string(std::size_t& at, bool follow_reference);
  void skip(const Type* type, std::size_t& at, int depth);
  void skip(const Field& field, std::size_t& at, int depth);

  std::string_view bytes_;
  std::uint64_t offset_;
  ReadContext& context_;
  Holdings held_;
  /// Types of no size could be nested so that skipping one never ends, and one long constant be
  /// decoded for every event.
  std::uint64_t steps_left_;
  std::map<std::uint64_t, Type> types_;
  const Type* string_type_ = nullptr;
  boost::unordered_flat_map<std::pair<const Type*, std::uint64_t>, std::size_t> constants_;
};

}  // namespace emberline::jfr
