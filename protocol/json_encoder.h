#pragma once
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include <boost/json/serializer.hpp>
#include <boost/json/value.hpp>

namespace emberline {

using Json = boost::json::value;

/// Writes JSON text one token at a time, and adds the commas. A large reply takes several times
/// longer if it is first built as a `Json`.
class JsonEncoder {
 public:
  /// These take the bracket of a list or an object.
  void open(char bracket);
  void close(char bracket);
  /// Starts a member of an object. `name` is one of our own, which needs no escapes.
  void field(std::string_view name);
  /// Starts a member whose name may be any text.
  void key(std::string_view name);

  /// Replaces invalid UTF-8, which JSON cannot hold.
  void string(std::string_view text);
  /// Writes null for infinity and NaN, which JSON cannot hold.
  void real(double number);
  template <std::integral Integer>
  void integer(Integer number) {
    whole(std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>{number});
  }
  void value(const Json& json);

  /// Returns the text, in which characters that could mislead a reader are escaped.
  std::string finish() &&;

 private:
  void whole(std::int64_t number);
  void whole(std::uint64_t number);
  void encoded(std::string_view json);
  void start_value();
  void drain();

  std::string text_;
  bool needs_comma_ = false;
  boost::json::serializer serializer_;
};

}  // namespace emberline
