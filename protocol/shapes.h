#pragma once
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <boost/describe/bases.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <boost/mp11/function.hpp>

#include "protocol/describe.h"
#include "protocol/query.h"

// Reflection over the types that are described with the macros of describe.h. The JSON codec, the
// command line and the generator of protocol.ts are built on it.
namespace emberline {

/// Whether `T` is an instance of `Template`, as in `kIs<T, std::vector>`.
template <class T, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

template <class T>
concept DescribedStruct = std::is_class_v<T> && requires { described(std::type_identity<T>{}); };

/// Returns the name and the rule for absent fields that the type's macro declared.
template <class T>
constexpr Described description() {
  return described(std::type_identity<T>{});
}

template <class T>
using OwnFields = boost::describe::describe_members<T, boost::describe::mod_public>;
template <class T>
using BasesOf = boost::describe::describe_bases<T, boost::describe::mod_public>;

/// Whether a field of type `Field` may be left out of the struct `Owner`.
template <class Owner, class Field>
constexpr bool may_be_absent() {
  if constexpr (DescribedStruct<Field>) {
    if (description<Field>().fields != Fields::required) return true;
  }
  return kIs<Field, std::optional> || description<Owner>().fields != Fields::required;
}

/// Calls `visit(wire_name, field, may_be_absent)` for each field, starting with those of base
/// classes.
template <class T, class Visit>
void for_each_field(T& object, Visit&& visit) {
  using Plain = std::remove_const_t<T>;
  boost::mp11::mp_for_each<BasesOf<Plain>>([&](auto base) {
    using Base = typename decltype(base)::type;
    for_each_field<std::conditional_t<std::is_const_v<T>, const Base, Base>>(object, visit);
  });
  boost::mp11::mp_for_each<OwnFields<Plain>>([&](auto member) {
    static const std::string name = wire_name(member.name);
    auto& field = object.*member.pointer;
    visit(name, field, may_be_absent<Plain, std::remove_cvref_t<decltype(field)>>());
  });
}

/// Returns the names that an enum's values have in JSON, indexed by value. The enum must be
/// described in order, and its values must count from 0.
template <class Enum>
const std::vector<std::string>& enum_names() {
  static const std::vector<std::string> names = [] {
    using Values = boost::describe::describe_enumerators<Enum>;
    std::vector<std::string> all(boost::mp11::mp_size<Values>::value);
    boost::mp11::mp_for_each<Values>(
        [&](auto value) { all.at(static_cast<std::size_t>(value.value)) = wire_name(value.name); });
    return all;
  }();
  return names;
}

}  // namespace emberline
