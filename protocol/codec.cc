#include "protocol/codec.h"

#include <algorithm>
#include <cmath>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "core/base/text.h"

namespace emberline::codec {
namespace {

/// Describes a value briefly, for an error message.
std::string sketch(const Json& json) {
  if (json.is_object()) return "an object";
  if (json.is_array()) return "a list";
  if (json.is_string()) return quoted_excerpt(std::string_view(json.get_string()));
  if (json.is_double()) return std::to_string(json.get_double());
  return boost::json::serialize(json);
}

}  // namespace

Error malformed(const std::string& path, const std::string& problem) {
  return bad_field(path, path + ": " + problem);
}

Error unexpected_value(const std::string& path, std::string_view expected, const Json& got) {
  return malformed(path.empty() ? "params" : path,
                   "expected " + std::string(expected) + ", got " + sketch(got));
}

std::int64_t integer(const Json& json, const std::string& path, std::int64_t least,
                     std::int64_t most) {
  boost::json::error_code failed;
  const auto value = json.to_number<std::int64_t>(failed);
  if (failed) throw unexpected_value(path, "a whole number", json);
  if (value < least || value > most) {
    throw unexpected_value(
        path, "a number from " + std::to_string(least) + " to " + std::to_string(most), json);
  }
  return value;
}

double number(const Json& json, const std::string& path) {
  boost::json::error_code failed;
  const auto value = json.to_number<double>(failed);
  if (failed || !std::isfinite(value)) throw unexpected_value(path, "a number", json);
  return value;
}

std::size_t choice(const Json& json, const std::string& path,
                   const std::vector<std::string>& names) {
  if (const auto* name = json.if_string()) {
    const auto found = std::ranges::find(names, std::string_view(*name));
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  }
  throw unexpected_value(path, "one of " + join(names, ", "), json);
}

void refuse_unknown(const boost::json::object& object, const std::string& path,
                    const std::vector<std::string>& known) {
  for (const auto& entry : object) {
    if (std::ranges::find(known, std::string_view(entry.key())) == known.end()) {
      throw malformed(member_path(path, entry.key()),
                      "no such field; the fields are " + join(known, ", "));
    }
  }
}

std::string member_path(const std::string& path, std::string_view name) {
  // The name is cut because errors quote the path, and a client can send a key of any length.
  constexpr std::size_t kLongestName = 256;
  return path + (path.empty() ? "" : ".") + std::string(name.substr(0, kLongestName));
}

Json parse_encoded(std::string_view text) { return boost::json::parse(text); }

}  // namespace emberline::codec
