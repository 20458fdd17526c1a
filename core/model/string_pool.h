#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

enum class StringId : std::uint32_t { empty = 0 };

/// Interned strings, all valid UTF-8: equal ids mean equal text. Three flat arrays, so that a copy
/// is cheap. A view of a string lasts until the next `intern`.
class StringPool {
 public:
  StringPool();

  /// Bytes that are not UTF-8 are repaired.
  StringId intern(std::string_view text);
  std::optional<StringId> find(std::string_view text) const;
  /// Makes room for `count` strings in all.
  void reserve(std::size_t count);
  /// Starts to fetch what interning `text` will read.
  void prefetch(std::string_view text) const;

  std::string_view operator[](StringId id) const {
    const auto at = static_cast<std::size_t>(id);
    return {text_.data() + starts_[at], starts_[at + 1] - starts_[at]};
  }
  std::size_t size() const { return starts_.size() - 1; }
  std::size_t bytes() const;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    StringId id = StringId::empty;
  };
  std::size_t slot_of(std::string_view text, std::uint32_t hash) const;

  std::string text_;
  std::vector<std::size_t> starts_;
  std::vector<Slot> slots_;
};

}  // namespace emberline
