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

namespace emberline {

/// What a reader made of each distinct piece of text, so that it parses each only once.
template <class T>
class TextTable {
 public:
  explicit TextTable(Holdings& held) : held_(held) {}

  /// The number of `text`, which is dense. `make()` gives its value if it is new.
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
  template <class Make>
  T& get(std::string_view text, Make make) {
    return (*this)[number(text, make)];
  }
  bool contains(std::string_view text) const { return texts_.find(text).has_value(); }
  /// Whether `text` is new, and the start of a known one: the sign of a file that is cut there.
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

/// The rest of the input. A few lines can hold long names or labels, so the memory limit is checked
/// by the bytes that are read.
inline Lines lines_of(ReadContext& context) {
  context.in.on_refill([&out = context.out] { out.check_memory(); });
  return Lines(context.in);
}

/// Removes the first word from `text`; empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  std::size_t start = 0;
  while (start < text.size() && (text[start] == ' ' || text[start] == '\t')) ++start;
  std::size_t end = start;
  while (end < text.size() && text[end] != ' ' && text[end] != '\t') ++end;
  const std::string_view word = text.substr(start, end - start);
  text.remove_prefix(end);
  return word;
}

/// The start of a file, by which it is recognised. The view lasts until `in` is next used.
inline std::string_view head_of(Input& in) {
  constexpr std::size_t kUsual = std::size_t{512} << 10;
  std::size_t size = kUsual;
  const auto head = [&] { return in.peek(size).substr(0, size); };
  // One folded stack can be longer than that, and only its end shows what it is.
  while (head().size() == size && size <= kMaxRecord && !head().starts_with('{') &&
         head().find('\n') == npos && head().find('\r') == npos && head().find(';') < 4096) {
    size = std::min(2 * size, kMaxRecord + 1);
  }
  // The lines that follow such a one are not needed, and may be millions.
  const std::size_t end = std::min(head().find('\n'), head().find('\r'));
  return head().substr(0, end == npos ? npos : end + kUsual);
}

/// The lines of a file's head, for recognising it. The last may be cut.
inline std::vector<std::string_view> head_lines(std::string_view head) {
  std::vector<std::string_view> lines = split(head, line_end_of(head));
  for (std::string_view& line : lines) {
    while (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

}  // namespace emberline
