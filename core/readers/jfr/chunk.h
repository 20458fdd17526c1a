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

// Decodes the container format of Java Flight Recorder (JFR). A file is a series of chunks that can
// each be read alone. A chunk starts with a header of big-endian numbers, at these offsets:
//
//      0  "FLR\0"            16  offset of last checkpoint    40  duration in nanoseconds
//      4  version            24  offset of metadata           48  start in ticks
//      8  size of the chunk  32  start in nanoseconds         56  ticks per second
//
// Records follow, each starting with its size and its type id as varints. The metadata record
// declares every type and its fields. Checkpoint records hold the constant pools: threads, stacks,
// methods and so on, each under a numeric key. Every other record is an event.
namespace emberline::jfr {

inline constexpr std::size_t kHeaderSize = 68;

struct Type;

/// One field of a type, as the metadata declares it.
struct Field {
  std::string name;
  std::uint64_t type_id = 0;
  /// Null if the metadata does not declare `type_id`.
  const Type* type = nullptr;
  /// Whether the field holds a key into the constant pool of `type`, instead of the value itself.
  bool pooled = false;
  bool is_array = false;
};

struct Type {
  /// How a value is stored. `fields` means the values of the type's fields, one after another.
  enum class Encoding { fields, varint, byte, four_bytes, eight_bytes, string };
  std::uint64_t id = 0;
  std::string name;
  Encoding encoding = Encoding::fields;
  std::vector<Field> fields;
};

class Chunk;

/// Points at a value in a chunk, and decodes it only on demand. It must not outlive the chunk.
///
/// Types differ between JDK versions, so fields are looked up by name. A missing field or constant
/// gives a null value, which reads as 0 or empty and whose fields are null too. So a chain like
/// `frame["method"]["name"].text()` needs no checks.
class Value {
 public:
  Value() = default;
  Value(Chunk* chunk, const Type* type, std::size_t at) : chunk_(chunk), type_(type), at_(at) {}

  explicit operator bool() const { return type_ != nullptr; }
  const Type& type() const { return *type_; }
  /// A key for caching within one chunk: equal for all references to one constant, and 0 for null.
  std::size_t identity() const { return at_; }

  /// Returns a field that is not an array. A reference to a constant is followed.
  Value operator[](std::string_view field) const;
  /// Returns the items of a field that is an array.
  std::vector<Value> items(std::string_view field) const;
  std::int64_t integer() const;
  /// Returns a string as UTF-8. Also accepts a type whose only field is a string, such as a symbol.
  std::string text() const;

 private:
  /// Moves `at` from the start of this value to the named field. Returns null if there is none.
  const Field* seek(std::string_view name, std::size_t& at) const;
  Value item_at(const Field& field, std::size_t at) const;

  Chunk* chunk_ = nullptr;
  const Type* type_ = nullptr;
  std::size_t at_ = 0;
};

/// One chunk, with its types and an index of its constants. Bytes that cannot be decoded throw
/// `Damaged`.
class Chunk {
 public:
  /// `bytes` must start with a whole header and outlive the chunk. `offset` is its position in the
  /// file, for messages.
  Chunk(std::string_view bytes, std::uint64_t offset, ReadContext& context);

  std::int64_t start_nanos() const { return header(32); }
  std::int64_t duration_nanos() const { return header(40); }
  /// Converts a reading of the JVM's tick counter to nanoseconds since the Unix epoch.
  std::int64_t nanos_at(std::int64_t ticks) const;

  /// Returns the type that the metadata declares under this id, or null.
  const Type* find_type(std::uint64_t id) const;
  bool declares(std::string_view type_name) const;

  /// Visits events in file order, which is not the order of time. If `visit` throws `Damaged`, that
  /// event is skipped with a warning.
  void for_each_event(const std::function<void(const Value&)>& visit);

 private:
  friend class Value;

  std::int64_t header(std::size_t at) const {
    return load_number<std::int64_t>(bytes_.data() + at, std::endian::big);
  }
  Damaged damaged(const std::string& problem, std::size_t at) const {
    return {problem, offset_ + at};
  }
  /// Visits each record with the position just after its size and type.
  void for_each_record(const std::function<void(std::uint64_t type, std::size_t at)>& visit);
  /// Charges work against `steps_left_`, and throws when that runs out.
  void spend(std::uint64_t steps);
  void read_metadata(std::size_t at);
  void read_pools(std::size_t at);
  Value constant(const Type* type, std::uint64_t key);

  // Each of these decodes the item at `at`, and moves `at` past it.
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
  /// A budget for decoding, proportional to the chunk's size. Without it, a small file could take
  /// forever: by nesting types that occupy no bytes, or by having every event decode one huge
  /// constant.
  std::uint64_t steps_left_;
  std::map<std::uint64_t, Type> types_;
  const Type* string_type_ = nullptr;
  /// The position of each constant, by its type and key.
  boost::unordered_flat_map<std::pair<const Type*, std::uint64_t>, std::size_t> constants_;
};

}  // namespace emberline::jfr
