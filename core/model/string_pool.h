#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

enum class StringId : std::uint32_t { empty = 0 };

/// Stores each distinct string once, so that equal ids mean equal text. All strings are valid
/// UTF-8. The pool is three flat arrays, so copying it takes no allocation for each string. A view
/// returned by `operator[]` is valid until the next `intern`.
class StringPool {
 public:
  StringPool();

  /// Returns the id of `text`, adding it if it is new. Bytes that are not UTF-8 become U+FFFD.
  StringId intern(std::string_view text);
  /// Returns the id of `text` if the pool has it.
  std::optional<StringId> find(std::string_view text) const;
  /// Sizes the hash table for a total of `count` strings.
  void reserve(std::size_t count);
  /// Asks the processor to load the part of the hash table that `intern(text)` will read.
  void prefetch(std::string_view text) const;

  std::string_view operator[](StringId id) const {
    const auto at = static_cast<std::size_t>(id);
    return {text_.data() + starts_[at], starts_[at + 1] - starts_[at]};
  }
  std::size_t size() const { return starts_.size() - 1; }
  std::size_t bytes() const;

 private:
  /// One position of the hash table. It is unused if `id` is `StringId::empty`.
  struct Slot {
    std::uint32_t hash = 0;
    StringId id = StringId::empty;
  };
  /// Returns the index of the slot that holds `text`, or of the unused slot where it belongs.
  std::size_t slot_of(std::string_view text, std::uint32_t hash) const;

  /// All the strings, end to end. String `i` runs from `starts_[i]` up to `starts_[i + 1]`.
  std::string text_;
  std::vector<std::size_t> starts_;
  /// A hash table with linear probing. Its size is a power of two, and it is at most half full.
  std::vector<Slot> slots_;
};

}  // namespace emberline
