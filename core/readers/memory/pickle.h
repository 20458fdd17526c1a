#pragma once
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/io/binary.h"
#include "core/readers/common/samples.h"

namespace emberline {

/// Decodes the numbers, strings and tuples of a Python pickle, in protocols 2 to 5.
///
/// A pickle is a program for a stack machine, and Python lets it call any function. Here nothing is
/// ever imported or called: a class, an instance or the result of a call is an opaque value.
class Pickle {
 public:
  struct Value {
    enum class Kind : std::uint8_t { opaque, integer, text, tuple };
    /// An integer's value, or else a number that tells this text or tuple from all others.
    std::int64_t number = 0;
    std::uint32_t size = 0;
    Kind kind = Kind::opaque;
  };

  Pickle(Input& in, Holdings& held) : in_(in), held_(held) {}

  /// Reads to the pickle's end, and calls `on_item` with each value that is added to any list.
  /// Throws `Damaged`.
  void read(const std::function<void(const Value&)>& on_item);

  /// These are empty for a value of another kind.
  std::string_view text(const Value& value) const;
  std::span<const Value> items(const Value& value) const;

 private:
  void push(Value value) { held_.keep(stack_, value); }
  /// Throws unless the stack has `count` values, and returns the index of the first.
  std::size_t last(std::size_t count) const;
  /// Removes the latest mark, and returns the size that the stack had there.
  std::size_t take_mark();
  void drop_from(std::size_t first);
  void make_tuple(std::size_t first);
  void push_text(std::size_t size);
  void push_long(std::size_t size);
  void remember(std::size_t key);
  void recall(std::size_t key);
  void skip_line();
  /// Returns false if `code` is not an instruction that pushes a value.
  bool push_value(std::uint8_t code);

  BinaryReader in_;
  Holdings& held_;
  std::vector<Value> stack_;
  std::vector<std::size_t> marks_;
  /// The values that later instructions may push again.
  std::vector<Value> memo_;
  /// The items of all tuples, end to end.
  std::vector<Value> items_;
  StringPool texts_;
};

}  // namespace emberline
