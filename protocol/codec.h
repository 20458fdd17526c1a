#pragma once
#include <cstdint>
#include <limits>
#include <string>
#include <utility>

#include <boost/json/value.hpp>

#include "core/base/error.h"
#include "protocol/json_encoder.h"
#include "protocol/shapes.h"

// Converts between JSON and the structs that are described with the macros of describe.h. A field
// may be a bool, number, string, enum, optional, vector, map, variant, raw `Json` or another such
// struct. Boost's own `value_to` is not used, because its errors do not name the field at fault and
// it does not let a field be left out.
namespace emberline {

// Helpers of the templates below. `path` is the position of a value, such as `view.tagRoot[1]`.
namespace codec {

/// Returns the error for JSON of the wrong shape. The message starts with the field's path, because
/// whoever reads it wrote that JSON: the author of a client, or a user who edits settings.
Error malformed(const std::string& path, const std::string& problem);
/// Returns an error such as "view.focus: expected a string, got 12".
Error unexpected_value(const std::string& path, std::string_view expected, const Json& got);
/// Reads a whole number from `least` to `most` inclusive, or throws.
std::int64_t integer(const Json& json, const std::string& path, std::int64_t least,
                     std::int64_t most);
/// Reads a finite number, or throws.
double number(const Json& json, const std::string& path);
/// Returns the index in `names` of the string `json`, or throws.
std::size_t choice(const Json& json, const std::string& path,
                   const std::vector<std::string>& names);
/// Throws if `object` has a key that is not in `known`.
void refuse_unknown(const boost::json::object& object, const std::string& path,
                    const std::vector<std::string>& known);
std::string member_path(const std::string& path, std::string_view name);
Json parse_encoded(std::string_view text);

}  // namespace codec

/// Reads `json` into `out`. A field that may be absent keeps its value if it is missing or null.
template <class T>
void decode(const Json& json, T& out, const std::string& path);

template <class T>
void decode_struct(const Json& json, T& out, const std::string& path) {
  const boost::json::object* object = json.if_object();
  if (object == nullptr) throw codec::unexpected_value(path, "an object", json);
  std::vector<std::string> known;
  for_each_field(out, [&](const std::string& name, auto& field, bool optional) {
    known.push_back(name);
    const Json* value = object->if_contains(name);
    if (value != nullptr && !(optional && value->is_null())) {
      decode(*value, field, codec::member_path(path, name));
    } else if (!optional) {
      throw codec::malformed(codec::member_path(path, name), "is missing");
    }
  });
  if (description<T>().fields == Fields::optional_and_closed) {
    codec::refuse_unknown(*object, path, known);
  }
}

/// Takes the first alternative that fits. If none does, the last one's error is thrown.
template <std::size_t Index = 0, class Variant>
void decode_variant(const Json& json, Variant& out, const std::string& path) {
  try {
    decode(json, out.template emplace<Index>(), path);
  } catch (const Error&) {
    if constexpr (Index + 1 == std::variant_size_v<Variant>) {
      throw;
    } else {
      decode_variant<Index + 1>(json, out, path);
    }
  }
}

template <class T>
void decode(const Json& json, T& out, const std::string& path) {
  if constexpr (std::is_same_v<T, Json>) {
    out = json;
  } else if constexpr (std::is_same_v<T, bool>) {
    if (!json.is_bool()) throw codec::unexpected_value(path, "true or false", json);
    out = json.get_bool();
  } else if constexpr (std::is_integral_v<T>) {
    constexpr auto most = std::min<std::uint64_t>(std::numeric_limits<T>::max(), INT64_MAX);
    out = static_cast<T>(codec::integer(json, path, std::numeric_limits<T>::min(), most));
  } else if constexpr (std::is_floating_point_v<T>) {
    out = codec::number(json, path);
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (!json.is_string()) throw codec::unexpected_value(path, "a string", json);
    out.assign(json.get_string().data(), json.get_string().size());
  } else if constexpr (std::is_enum_v<T>) {
    out = static_cast<T>(codec::choice(json, path, enum_names<T>()));
  } else if constexpr (kIs<T, std::optional>) {
    if (!json.is_null()) decode(json, out.emplace(), path);
  } else if constexpr (kIs<T, std::vector>) {
    if (!json.is_array()) throw codec::unexpected_value(path, "a list", json);
    out.clear();
    for (const Json& item : json.get_array()) {
      const std::string item_path = path + "[" + std::to_string(out.size()) + "]";
      decode(item, out.emplace_back(), item_path);
    }
  } else if constexpr (kIs<T, std::map>) {
    if (!json.is_object()) throw codec::unexpected_value(path, "an object", json);
    for (const auto& entry : json.get_object()) {
      const std::string key(entry.key());
      decode(entry.value(), out[key], codec::member_path(path, key));
    }
  } else if constexpr (kIs<T, std::variant>) {
    decode_variant(json, out, path);
  } else if constexpr (!std::is_same_v<T, Nothing>) {
    decode_struct(json, out, path);
  }
}

/// Decodes a whole value. If any part does not fit, it throws an `Error` that names the field, such
/// as `view.tagRoot[1]`.
template <class T>
T from_json(const Json& json) {
  T out{};
  decode(json, out, "");
  return out;
}

template <class T>
void encode(const T& value, JsonEncoder& out);

/// Writes a struct's fields into an open object, except the one that is called `left_out`. Optional
/// fields that are empty are left out too.
template <class T>
void encode_fields(const T& value, JsonEncoder& out, std::string_view left_out = {}) {
  for_each_field(value, [&](const std::string& name, const auto& field, bool /*optional*/) {
    if constexpr (kIs<std::remove_cvref_t<decltype(field)>, std::optional>) {
      if (!field) return;
    }
    if (name == left_out) return;
    out.field(name);
    encode(field, out);
  });
}

template <class T>
void encode(const T& value, JsonEncoder& out) {
  if constexpr (std::is_same_v<T, Nothing>) {
    out.value(nullptr);
  } else if constexpr (std::is_same_v<T, Json> || std::is_same_v<T, bool>) {
    out.value(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    out.real(value);
  } else if constexpr (std::is_integral_v<T>) {
    out.integer(value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    out.string(value);
  } else if constexpr (std::is_enum_v<T>) {
    out.string(enum_names<T>().at(static_cast<std::size_t>(value)));
  } else if constexpr (kIs<T, std::optional>) {
    value ? encode(*value, out) : out.value(nullptr);
  } else if constexpr (kIs<T, std::vector>) {
    out.open('[');
    for (const auto& item : value) encode(item, out);
    out.close(']');
  } else if constexpr (kIs<T, std::variant>) {
    std::visit([&](const auto& item) { encode(item, out); }, value);
  } else {
    out.open('{');
    if constexpr (kIs<T, std::map>) {
      for (const auto& [key, item] : value) {
        out.key(key);
        encode(item, out);
      }
    } else if constexpr (kIs<T, Reply>) {
      encode_fields<boost::mp11::mp_first<T>>(value, out);
      encode_fields<Revised>(value, out);
    } else {
      encode_fields(value, out);
    }
    out.close('}');
  }
}

/// Returns a value as JSON text.
template <class T>
std::string serialize_json(const T& value) {
  JsonEncoder out;
  encode(value, out);
  return std::move(out).finish();
}

/// Returns a small value as a `Json`, for a field that may hold anything.
template <class T>
Json to_json(const T& value) {
  return codec::parse_encoded(serialize_json(value));
}

}  // namespace emberline
