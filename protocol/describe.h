#pragma once
#include <string>
#include <string_view>
#include <type_traits>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/mp11/list.hpp>

namespace emberline {

/// How a struct's fields are checked when it is read.
enum class Fields {
  /// Each must be there, unless it is a `std::optional` or a struct of options.
  required,
  /// Each may be left out, and keeps its default.
  optional,
  /// Like `optional`, and an unknown field is an error: a typo must not give wrong numbers.
  optional_and_closed,
};

struct Described {
  std::string_view name;
  Fields fields;
};

/// The params or result of a method that has none.
struct Nothing {};

/// `show_from` as the wire spells it: `showFrom`. A last `_` is dropped.
std::string wire_name(std::string_view name);
/// `show_from` as the command line spells it: `--show-from`.
std::string option_name(std::string_view name);

template <class... Methods>
using MethodList = boost::mp11::mp_list<Methods...>;

}  // namespace emberline

// Each list is written once. The JSON codec, the command line's flags and protocol.ts follow it.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EMBERLINE_DESCRIBE(Type, policy, bases, members)                 \
  BOOST_DESCRIBE_STRUCT(Type, bases, members)                            \
  constexpr ::emberline::Described described(std::type_identity<Type>) { \
    return {#Type, ::emberline::Fields::policy};                         \
  }
#define EMBERLINE_STRUCT(Type, bases, members) EMBERLINE_DESCRIBE(Type, required, bases, members)
#define EMBERLINE_OPTIONS(Type, bases, members) EMBERLINE_DESCRIBE(Type, optional, bases, members)

#define EMBERLINE_ENUM(Type, ...)        \
  BOOST_DESCRIBE_ENUM(Type, __VA_ARGS__) \
  EMBERLINE_DESCRIBED_ENUM(Type)
/// For an enumeration whose values Boost.Describe knows already.
#define EMBERLINE_DESCRIBED_ENUM(Type)                                   \
  constexpr ::emberline::Described described(std::type_identity<Type>) { \
    return {#Type, ::emberline::Fields::required};                       \
  }

#define EMBERLINE_REQUEST(Name, method, ParamsType, ResultType) \
  struct Name {                                                 \
    static constexpr std::string_view kMethod = method;         \
    using Params = ParamsType;                                  \
    using Result = ResultType;                                  \
  }
#define EMBERLINE_NOTIFICATION(Name, method, ParamsType) \
  struct Name {                                          \
    static constexpr std::string_view kMethod = method;  \
    using Params = ParamsType;                           \
  }
// NOLINTEND(bugprone-macro-parentheses)
