#include "core/readers/common/java_names.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/readers/common/frames.h"

namespace emberline {
namespace {

std::string dotted(std::string_view class_name) {
  std::string name(class_name.substr(
      0, std::min({class_name.find("+0x"), class_name.find("/0x"), class_name.find(".0x")})));
  std::ranges::replace(name, '/', '.');
  return name;
}

/// Removes the first type from a JVM type descriptor, and returns it in Java's syntax: `int[]` for
/// `[I`, and `java.lang.String` for `Ljava/lang/String;`.
std::string take_type(std::string_view& descriptor) {
  constexpr std::string_view kLetters = "ZBCSIJFD";
  constexpr std::array kPrimitives{"boolean", "byte", "char",  "short",
                                   "int",     "long", "float", "double"};
  std::string brackets;
  for (; descriptor.starts_with('['); descriptor.remove_prefix(1)) brackets += "[]";
  if (descriptor.empty()) return brackets;
  const std::size_t primitive = kLetters.find(descriptor[0]);
  const std::string_view type = descriptor.substr(0, primitive == npos ? descriptor.find(';') : 0);
  descriptor.remove_prefix(std::min(type.size() + 1, descriptor.size()));
  if (primitive != npos) return kPrimitives[primitive] + brackets;
  return dotted(type.substr(type.empty() ? 0 : 1)) + brackets;
}

}  // namespace

std::string java_class_name(std::string_view name) {
  return name.starts_with('[') ? take_type(name) : dotted(name);
}

std::string java_parameters(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) return {};
  descriptor = descriptor.substr(1, descriptor.find(')') - 1);
  std::vector<std::string> types;
  while (!descriptor.empty()) {
    const std::string type = take_type(descriptor);
    types.push_back(type.substr(type.rfind('.') + 1));
  }
  return "(" + join(types, ", ") + ")";
}

std::string java_file_path(std::string_view class_name, std::string_view file_name) {
  std::string path = java_source_path(class_name);
  if (file_name.find('.') == npos) return path;
  return path.erase(path.rfind('/') + 1).append(file_name);
}

}  // namespace emberline
