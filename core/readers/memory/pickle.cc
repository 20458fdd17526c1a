#include "core/readers/memory/pickle.h"

namespace emberline {
namespace {

/// The instructions, named as in Python's `pickletools`.
enum PickleCode : std::uint8_t {
  kMark = '(',
  kEmptyTuple = ')',
  kStop = '.',
  kBinFloat = 'G',
  kBinInt = 'J',
  kBinInt1 = 'K',
  kBinInt2 = 'M',
  kNone = 'N',
  kReduce = 'R',
  kBinUnicode = 'X',
  kEmptyList = ']',
  kAppend = 'a',
  kBuild = 'b',
  kGlobal = 'c',
  kAppends = 'e',
  kBinGet = 'h',
  kLongBinGet = 'j',
  kBinPut = 'q',
  kLongBinPut = 'r',
  kSetItem = 's',
  kTuple = 't',
  kSetItems = 'u',
  kEmptyDict = '}',
  kProto = 0x80,
  kNewObj = 0x81,
  kTuple1 = 0x85,
  kTuple2 = 0x86,
  kTuple3 = 0x87,
  kNewTrue = 0x88,
  kNewFalse = 0x89,
  kLong1 = 0x8a,
  kShortBinUnicode = 0x8c,
  kStackGlobal = 0x93,
  kMemoize = 0x94,
  kFrame = 0x95,
};

}  // namespace

std::string_view Pickle::text(const Value& value) const {
  return value.kind == Value::Kind::text ? texts_[static_cast<StringId>(value.number)] : "";
}

std::span<const Pickle::Value> Pickle::items(const Value& value) const {
  if (value.kind != Value::Kind::tuple) return {};
  return std::span(items_).subspan(static_cast<std::size_t>(value.number), value.size);
}

std::size_t Pickle::last(std::size_t count) const {
  if (stack_.size() < count) throw in_.damaged("the pickle uses a value that it lacks");
  return stack_.size() - count;
}

std::size_t Pickle::take_mark() {
  if (marks_.empty() || marks_.back() > stack_.size())
    throw in_.damaged("the pickle ends a list that it did not begin");
  const std::size_t first = marks_.back();
  marks_.pop_back();
  held_.release(sizeof(first));
  return first;
}

void Pickle::drop_from(std::size_t first) {
  held_.release((stack_.size() - first) * sizeof(Value));
  stack_.resize(first);
}

void Pickle::make_tuple(std::size_t first) {
  const Value tuple{std::ssize(items_), static_cast<std::uint32_t>(stack_.size() - first),
                    Value::Kind::tuple};
  for (const Value& item : std::span(stack_).subspan(first)) held_.keep(items_, item);
  drop_from(first);
  push(tuple);
}

void Pickle::push_text(std::size_t size) {
  push({index_of(texts_.intern(held_.text(in_.bytes(size)))), 0, Value::Kind::text});
}

/// Only a number that is not negative and fits in 63 bits is of use.
void Pickle::push_long(std::size_t size) {
  const std::string_view bytes = in_.bytes(size);
  if (size > sizeof(std::int64_t) || (size > 0 && (bytes.back() & 0x80) != 0)) return push({});
  std::array<char, sizeof(std::int64_t)> padded{};
  std::ranges::copy(bytes, padded.begin());
  push({load_number<std::int64_t>(padded.data()), 0, Value::Kind::integer});
}

void Pickle::remember(std::size_t key) {
  if (key > memo_.size()) throw in_.damaged("the pickle numbers its values out of order");
  if (key == memo_.size()) held_.keep(memo_, {});
  memo_[key] = stack_[last(1)];
}

void Pickle::recall(std::size_t key) {
  if (key >= memo_.size()) throw in_.damaged("a reference leads nowhere");
  push(memo_[key]);
}

void Pickle::skip_line() {
  while (in_.number<char>() != '\n') {
  }
}

bool Pickle::push_value(std::uint8_t code) {
  const auto push_integer = [&](std::int64_t number) { push({number, 0, Value::Kind::integer}); };
  switch (code) {
    case kBinInt1:
      push_integer(in_.number<std::uint8_t>());
      break;
    case kBinInt2:
      push_integer(in_.number<std::uint16_t>());
      break;
    case kBinInt:
      push_integer(in_.number<std::int32_t>());
      break;
    case kLong1:
      push_long(in_.number<std::uint8_t>());
      break;
    case kShortBinUnicode:
      push_text(in_.number<std::uint8_t>());
      break;
    case kBinUnicode:
      push_text(in_.number<std::uint32_t>());
      break;
    case kBinGet:
      recall(in_.number<std::uint8_t>());
      break;
    case kLongBinGet:
      recall(in_.number<std::uint32_t>());
      break;
    case kEmptyTuple:
      make_tuple(stack_.size());
      break;
    case kTuple1:
    case kTuple2:
    case kTuple3:
      make_tuple(last(code - kTuple1 + 1U));
      break;
    case kTuple:
      make_tuple(take_mark());
      break;
    case kGlobal:
      skip_line();
      skip_line();
      push({});
      break;
    case kBinFloat:
      in_.number<double>();
      push({});
      break;
    case kStackGlobal:
    case kNewObj:
    case kReduce:
      drop_from(last(2));
      [[fallthrough]];
    case kNone:
    case kNewTrue:
    case kNewFalse:
    case kEmptyList:
    case kEmptyDict:
      push({});
      break;
    default:
      return false;
  }
  return true;
}

void Pickle::read(const std::function<void(const Value&)>& on_item) {
  for (std::uint8_t code = 0; (code = in_.number<std::uint8_t>()) != kStop;) {
    switch (code) {
      case kProto:
        in_.number<std::uint8_t>();
        break;
      case kFrame:
        in_.number<std::uint64_t>();
        break;
      case kMark:
        held_.keep(marks_, stack_.size());
        break;
      case kMemoize:
        remember(memo_.size());
        break;
      case kBinPut:
        remember(in_.number<std::uint8_t>());
        break;
      case kLongBinPut:
        remember(in_.number<std::uint32_t>());
        break;
      case kAppend:
      case kAppends: {
        const std::size_t first = code == kAppend ? last(1) : take_mark();
        for (const Value& item : std::span(stack_).subspan(first)) on_item(item);
        drop_from(first);
        break;
      }
      case kBuild:
        drop_from(last(1));
        break;
      case kSetItem:
        drop_from(last(2));
        break;
      case kSetItems:
        drop_from(take_mark());
        break;
      default:
        if (!push_value(code))
          throw in_.damaged("the pickle holds something other than a snapshot");
    }
  }
}

}  // namespace emberline
