#include "core/readers/jfr/chunk.h"

#include <algorithm>

#include <boost/locale/encoding_utf.hpp>

namespace emberline::jfr {
namespace {

// The type ids of the two kinds of record that are not events.
constexpr std::uint64_t kMetadata = 0;
constexpr std::uint64_t kCheckpoint = 1;
/// Bounds the recursion in `skip`. The JDK's own types nest only three deep.
constexpr int kDeepestType = 32;

Type::Encoding encoding_of(std::string_view name) {
  using enum Type::Encoding;
  if (name == "long" || name == "int" || name == "short" || name == "char") return varint;
  if (name == "boolean" || name == "byte") return byte;
  if (name == "float") return four_bytes;
  if (name == "double") return eight_bytes;
  return name == "java.lang.String" ? string : fields;
}

}  // namespace

Chunk::Chunk(std::string_view bytes, std::uint64_t offset, ReadContext& context)
    : bytes_(bytes),
      offset_(offset),
      context_(context),
      held_(context.out),
      steps_left_(200 * bytes.size()) {
  held_.add(bytes.size());
  // Find these records by a scan. The header's offsets are of no use in a chunk that is cut short.
  std::size_t metadata = 0;
  std::vector<std::size_t> checkpoints;
  for_each_record([&](std::uint64_t type, std::size_t at) {
    if (type == kMetadata) metadata = at;
    if (type == kCheckpoint) held_.keep(checkpoints, at);
  });
  if (metadata == 0) throw damaged("the description of its events is missing", bytes.size());
  read_metadata(metadata);
  for (const std::size_t at : checkpoints) {
    try {
      read_pools(at);
    } catch (const Damaged&) {
      context_.warnings.skipped("a pool of names and stacks is damaged", "byte", offset_ + at);
    }
  }
}

std::int64_t Chunk::nanos_at(std::int64_t ticks) const {
  __extension__ using Wide = __int128;
  const std::int64_t rate = std::max<std::int64_t>(header(56), 1);
  const Wide nanos = start_nanos() + (Wide{ticks} - header(48)) * 1'000'000'000 / rate;
  if (nanos < -INT64_MAX || nanos > INT64_MAX) throw damaged("a time is too large", 0);
  return static_cast<std::int64_t>(nanos);
}

const Type* Chunk::find_type(std::uint64_t id) const {
  const auto found = types_.find(id);
  return found == types_.end() ? nullptr : &found->second;
}

bool Chunk::declares(std::string_view type_name) const {
  return std::ranges::any_of(types_,
                             [&](const auto& entry) { return entry.second.name == type_name; });
}

void Chunk::spend(std::uint64_t steps) {
  if (steps > steps_left_)
    throw bad_input("its values repeat one another without end, so it is damaged");
  steps_left_ -= steps;
}

void Chunk::for_each_record(const std::function<void(std::uint64_t, std::size_t)>& visit) {
  for (std::size_t start = kHeaderSize; start < bytes_.size();) {
    throw_if_stopped(context_.stop);
    std::size_t at = start;
    std::uint64_t size = 0;
    std::uint64_t type = 0;
    try {
      size = varint(at);
      type = varint(at);
      if (size < at - start || size > bytes_.size() - start) {
        throw damaged("an event has an impossible size", start);
      }
    } catch (const Damaged& damage) {
      context_.warnings.incomplete(std::string(damage.what()) +
                                   "; the rest of its chunk is missing");
      return;
    }
    visit(type, at);
    start += size;
  }
}

void Chunk::for_each_event(const std::function<void(const Value&)>& visit) {
  for_each_record([&](std::uint64_t id, std::size_t at) {
    const auto type = types_.find(id);
    if (id == kMetadata || id == kCheckpoint || type == types_.end()) return;
    try {
      visit(Value(this, &type->second, at));
    } catch (const Damaged&) {
      context_.warnings.skipped("an event is damaged", "byte", offset_ + at);
    }
  });
}

void Chunk::read_metadata(std::size_t at) {
  // Skip the start time, the duration and the metadata's id. A table of strings follows.
  for (int skipped = 0; skipped < 3; ++skipped) varint(at);
  std::vector<std::string> strings;
  for (std::size_t left = count(at); left > 0; --left)
    held_.text(held_.keep(strings, string(at, false)));
  const auto next_string = [&]() -> std::string_view {
    const std::uint64_t index = varint(at);
    if (index >= strings.size()) throw damaged("the description of its events is damaged", at);
    return strings[index];
  };
  // The rest is a tree of elements in preorder, each with a name, attributes and a count of
  // children. So a field belongs to the class that came last. `left` counts the unread elements.
  Type* owner = nullptr;
  for (std::size_t left = 1; left > 0; left += count(at) - 1) {
    const std::string_view element = next_string();
    std::map<std::string_view, std::string_view> attributes;
    for (std::size_t n = count(at); n > 0; --n) {
      const std::string_view key = next_string();
      spend(key.size() / 4);
      attributes[key] = next_string();
    }
    const auto id = [&](std::string_view key) {
      return parse_integer<std::uint64_t>(attributes[key]).value_or(0);
    };
    const std::string_view name = attributes["name"];
    if (element == "class") {
      held_.add(sizeof(Type) + name.size());
      owner = &(types_[id("id")] = {id("id"), std::string(name), encoding_of(name)});
      if (owner->encoding == Type::Encoding::string) string_type_ = owner;
    } else if (element == "field" && owner != nullptr) {
      held_.keep(owner->fields, {std::string(held_.text(name)), id("class"), nullptr,
                                 attributes["constantPool"] == "true", id("dimension") > 0});
    }
  }
  for (auto& [id, type] : types_) {
    for (Field& field : type.fields) field.type = find_type(field.type_id);
  }
}

void Chunk::read_pools(std::size_t at) {
  // Skip the start time, the duration, the link to the previous checkpoint, and a byte of flags.
  for (int skipped = 0; skipped < 3; ++skipped) varint(at);
  take(at, 1);
  for (std::size_t pools = count(at); pools > 0; --pools) {
    const auto type = types_.find(varint(at));
    if (type == types_.end()) throw damaged("a pool has an unknown type", at);
    for (std::size_t entries = count(at); entries > 0; --entries) {
      const std::uint64_t key = varint(at);
      const std::size_t start = at;
      skip(&type->second, at, 0);
      held_.add(2 * sizeof(decltype(constants_)::value_type));
      constants_.try_emplace({&type->second, key}, start);
    }
  }
}

Value Chunk::constant(const Type* type, std::uint64_t key) {
  const auto found = constants_.find({type, key});
  return found == constants_.end() ? Value() : Value(this, type, found->second);
}

std::string_view Chunk::take(std::size_t& at, std::uint64_t size) const {
  if (size > bytes_.size() - at) throw damaged("a value is cut short", at);
  return bytes_.substr(std::exchange(at, at + size), size);
}

std::uint64_t Chunk::varint(std::size_t& at) const {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    // This is the reader's hottest loop, and calling `take` here costs a fifth of a load.
    if (at >= bytes_.size()) throw damaged("a value is cut short", at);
    const std::uint64_t byte = static_cast<std::uint8_t>(bytes_[at++]);
    // Unlike in protobuf, the ninth byte is the last and all its eight bits are data.
    if (byte < 0x80 || shift == 56) return value | byte << shift;
    value |= (byte & 0x7f) << shift;
  }
}

std::size_t Chunk::count(std::size_t& at) const {
  const std::uint64_t number = varint(at);
  // Each item takes at least a byte, so a larger count is damage and must not size an allocation.
  if (number > bytes_.size() - at) throw damaged("a count is impossible", at);
  return number;
}

std::string Chunk::string(std::size_t& at, bool follow_reference) {
  enum Tag { kNull, kEmpty, kPooled, kUtf8, kUtf16, kLatin1 };
  const char tag = take(at, 1)[0];
  if (tag == kNull || tag == kEmpty) return {};
  if (tag == kPooled) {
    std::size_t target = constant(string_type_, varint(at)).identity();
    return follow_reference && target != 0 ? string(target, false) : "";
  }
  if (tag < 0 || tag > kLatin1) throw damaged("a string is damaged", at);
  const std::size_t size = count(at);
  spend(size / 4);
  if (tag == kUtf8) return std::string(take(at, size));
  std::u16string units(size, 0);
  for (char16_t& unit : units) {
    unit = static_cast<char16_t>(tag == kUtf16 ? varint(at) : take(at, 1)[0] & 0xff);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

void Chunk::skip(const Type* type, std::size_t& at, int depth) {
  if (type == nullptr || depth > kDeepestType) throw damaged("a type is damaged", at);
  switch (type->encoding) {
    case Type::Encoding::fields:
      for (const Field& field : type->fields) skip(field, at, depth + 1);
      break;
    case Type::Encoding::varint:
      varint(at);
      break;
    case Type::Encoding::byte:
      take(at, 1);
      break;
    case Type::Encoding::four_bytes:
      take(at, 4);
      break;
    case Type::Encoding::eight_bytes:
      take(at, 8);
      break;
    case Type::Encoding::string:
      string(at, false);
      break;
  }
}

void Chunk::skip(const Field& field, std::size_t& at, int depth) {
  for (std::size_t left = field.is_array ? count(at) : 1; left > 0; --left) {
    spend(1);
    if (field.pooled) {
      varint(at);
    } else {
      skip(field.type, at, depth);
    }
  }
}

const Field* Value::seek(std::string_view name, std::size_t& at) const {
  if (type_ == nullptr) return nullptr;
  const auto wanted = std::ranges::find(type_->fields, name, &Field::name);
  chunk_->spend(type_->fields.size() / 16);
  if (wanted == type_->fields.end()) return nullptr;
  for (auto field = type_->fields.begin(); field != wanted; ++field) chunk_->skip(*field, at, 0);
  return &*wanted;
}

Value Value::item_at(const Field& field, std::size_t at) const {
  return field.pooled ? chunk_->constant(field.type, chunk_->varint(at))
                      : Value(chunk_, field.type, at);
}

Value Value::operator[](std::string_view field) const {
  std::size_t at = at_;
  const Field* found = seek(field, at);
  return found == nullptr || found->is_array ? Value() : item_at(*found, at);
}

std::vector<Value> Value::items(std::string_view field) const {
  std::size_t at = at_;
  const Field* found = seek(field, at);
  if (found == nullptr || !found->is_array) return {};
  const Field one{.type = found->type, .pooled = found->pooled};
  const std::size_t size = chunk_->count(at);
  check_depth(size);
  chunk_->spend(size);
  std::vector<Value> values(size);
  for (Value& value : values) {
    value = item_at(one, at);
    chunk_->skip(one, at, 0);
  }
  return values;
}

std::int64_t Value::integer() const {
  std::size_t at = at_;
  if (type_ != nullptr && type_->encoding == Type::Encoding::byte) return chunk_->take(at, 1)[0];
  if (type_ == nullptr || type_->encoding != Type::Encoding::varint) return 0;
  const std::uint64_t value = chunk_->varint(at);
  return type_->name == "int" ? static_cast<std::int32_t>(value) : static_cast<std::int64_t>(value);
}

std::string Value::text() const {
  if (type_ == nullptr) return {};
  const Value inner = type_->fields.size() == 1 ? (*this)[type_->fields[0].name] : *this;
  std::size_t at = inner.at_;
  return inner && inner.type_->encoding == Type::Encoding::string ? chunk_->string(at, true) : "";
}

}  // namespace emberline::jfr
