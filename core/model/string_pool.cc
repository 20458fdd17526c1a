#include "core/model/string_pool.h"

#include <bit>

#include "core/base/ids.h"
#include "core/base/text.h"

namespace emberline {
namespace {

std::uint32_t hash_of(std::string_view text) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
}

}  // namespace

StringPool::StringPool() : starts_{0, 0}, slots_(64) {}

std::size_t StringPool::slot_of(std::string_view text, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash & mask;
  while (slots_[at].id != StringId::empty &&
         (slots_[at].hash != hash || (*this)[slots_[at].id] != text)) {
    at = (at + 1) & mask;
  }
  return at;
}

std::optional<StringId> StringPool::find(std::string_view text) const {
  if (text.empty()) return StringId::empty;
  const StringId id = slots_[slot_of(text, hash_of(text))].id;
  return id == StringId::empty ? std::nullopt : std::optional(id);
}

StringId StringPool::intern(std::string_view text) {
  if (text.empty()) return StringId::empty;
  const std::uint32_t hash = hash_of(text);
  Slot& slot = slots_[slot_of(text, hash)];
  if (slot.id != StringId::empty) return slot.id;
  if (!is_utf8(text)) return intern(repair_utf8(text));

  const auto id = static_cast<StringId>(size());
  slot = {hash, id};
  text_.append(text);
  append(starts_, text_.size());
  reserve(size());
  return id;
}

void StringPool::prefetch(std::string_view text) const {
  __builtin_prefetch(&slots_[hash_of(text) & (slots_.size() - 1)]);
}

void StringPool::reserve(std::size_t count) {
  if (count * 2 <= slots_.size()) return;
  std::vector<Slot> old(std::bit_ceil(count * 2));
  old.swap(slots_);
  const std::size_t mask = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.id == StringId::empty) continue;
    std::size_t at = slot.hash & mask;
    while (slots_[at].id != StringId::empty) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

std::size_t StringPool::bytes() const {
  return text_.size() + bytes_of(starts_) + bytes_of(slots_);
}

}  // namespace emberline
