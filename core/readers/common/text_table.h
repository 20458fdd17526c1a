#pragma once
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/text.h"
#include "core/io/lines.h"
#include "core/model/string_pool.h"
#include "core/readers/common/samples.h"
#include "core/readers/reader.h"

// Helpers for the readers of text formats.
namespace emberline {

/// Caches the result of parsing each distinct piece of text. A profile repeats the same frames
/// millions of times, and this lets a reader parse each only once.
template <class T>
class TextTable {
 public:
  explicit TextTable(Holdings& held) : held_(held) {}

  /// Returns a small number that identifies `text`, for `operator[]`. The empty text is number 0.
  /// If `text` is new, calls `make()` and stores the result.
  template <class Make>
  std::uint32_t number(std::string_view text, Make make) {
    const std::uint32_t id = index_of(texts_.intern(text));
    if (id >= values_.size()) values_.resize(id + 1);
    if (!values_[id]) {
      held_.add(2 * text.size() + sizeof(T) + 32);
      values_[id] = make();
    }
    return id;
  }
  /// Like `number`, but returns the value. The reference lasts until another text is added.
  template <class Make>
  T& get(std::string_view text, Make make) {
    return (*this)[number(text, make)];
  }
  bool contains(std::string_view text) const { return texts_.find(text).has_value(); }
  /// Whether `text` is not in the table but is a prefix of a text that is. In a file's last line,
  /// that suggests the file was cut short. This scans the whole table.
  bool has_only_longer(std::string_view text) const {
    for (std::uint32_t id = 1; !text.empty() && id < texts_.size(); ++id) {
      if (texts_[static_cast<StringId>(id)].starts_with(text)) return !contains(text);
    }
    return false;
  }
  T& operator[](std::uint32_t number) { return *values_[number]; }

 private:
  Holdings& held_;
  StringPool texts_;
  std::vector<std::optional<T>> values_;
};

/// Has the memory limit checked each time more of the input is read. The builder's check by number
/// of samples is not enough, because a few records can hold very long names or labels.
inline void watch_memory(ReadContext& context) {
  context.in.on_refill([&out = context.out] { out.check_memory(); });
}

/// Returns the remaining lines of the input, and calls `watch_memory`.
inline Lines lines_of(ReadContext& context) {
  watch_memory(context);
  return Lines(context.in);
}

/// Removes and returns the first word of `text`, where spaces and tabs separate words. Returns an
/// empty view if no word is left.
inline std::string_view take_word(std::string_view& text) {
  std::size_t start = 0;
  while (start < text.size() && (text[start] == ' ' || text[start] == '\t')) ++start;
  std::size_t end = start;
  while (end < text.size() && text[end] != ' ' && text[end] != '\t') ++end;
  const std::string_view word = text.substr(start, end - start);
  text.remove_prefix(end);
  return word;
}

/// Returns the "head" of the input, from which its format is recognised, without consuming it. That
/// is the first 512 KiB, or more if the first line is a longer folded stack. The view lasts until
/// `in` is next used.
inline std::string_view head_of(Input& in) {
  constexpr std::size_t kUsual = std::size_t{512} << 10;
  std::size_t size = kUsual;
  const auto head = [&] { return in.peek(size).substr(0, size); };
  // A folded stack is recognised by the count at its end, so read on to the end of a long first
  // line if it has an early `;` and is not JSON.
  while (head().size() == size && size <= kMaxRecord && !head().starts_with('{') &&
         head().find('\n') == npos && head().find('\r') == npos && head().find(';') < 4096) {
    size = std::min(2 * size, kMaxRecord + 1);
  }
  // Doubling may have read millions of short lines after the long one. Leave most of them out.
  const std::size_t end = std::min(head().find('\n'), head().find('\r'));
  return head().substr(0, end == npos ? npos : end + kUsual);
}

/// Returns the offset of the first line of `head` that starts with `text` after any indentation, or
/// `npos`.
inline std::size_t find_line(std::string_view head, std::string_view text) {
  for (std::size_t at = 0; (at = head.find(text, at)) != npos; ++at) {
    const std::size_t before = head.substr(0, at).find_last_not_of(" \t");
    if (before == npos || head[before] == '\n' || head[before] == '\r') return at;
  }
  return npos;
}

/// Splits a head into lines, without their line ends. The last line may be incomplete.
inline std::vector<std::string_view> head_lines(std::string_view head) {
  std::vector<std::string_view> lines = split(head, line_end_of(head));
  for (std::string_view& line : lines) {
    while (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

}  // namespace emberline
