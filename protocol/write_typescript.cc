// Prints vscode-extension/src/protocol.ts.
#include <iostream>
#include <set>
#include <string>

#include <boost/json/fwd.hpp>
#include <fmt/format.h>

#include "core/base/text.h"
#include "protocol/codec.h"
#include "protocol/methods.h"
#include "protocol/rpc_error.h"
#include "protocol/shapes.h"

namespace emberline {
namespace {

namespace mp = boost::mp11;

class TypeScript {
 public:
  /// The type's name; it and all it needs are declared on first use.
  template <class T>
  std::string type() {
    if constexpr (std::is_same_v<T, Nothing>) {
      return "null";
    } else if constexpr (std::is_same_v<T, boost::json::value>) {
      return "unknown";
    } else if constexpr (std::is_same_v<T, bool>) {
      return "boolean";
    } else if constexpr (std::is_arithmetic_v<T>) {
      return "number";
    } else if constexpr (std::is_same_v<T, std::string>) {
      return "string";
    } else if constexpr (kIs<T, std::optional>) {
      return type<typename T::value_type>() + " | null";
    } else if constexpr (kIs<T, std::vector>) {
      const std::string item = type<typename T::value_type>();
      return item.find(' ') == std::string::npos ? item + "[]" : "(" + item + ")[]";
    } else if constexpr (kIs<T, std::map>) {
      return "Record<string, " + type<typename T::mapped_type>() + ">";
    } else if constexpr (kIs<T, std::variant>) {
      std::vector<std::string> options;
      mp::mp_for_each<mp::mp_transform<std::type_identity, mp::mp_rename<T, mp::mp_list>>>(
          [&](auto option) { options.push_back(type<typename decltype(option)::type>()); });
      return join(options, " | ");
    } else if constexpr (kIs<T, Reply>) {
      const std::string report = type<mp::mp_first<T>>();
      return report + " & " + type<Revised>();
    } else {
      std::string name(description<T>().name);
      if (declared_.insert(name).second) declare<T>(name);
      return name;
    }
  }

  const std::string& declarations() const { return declarations_; }

 private:
  template <class T>
    requires std::is_enum_v<T>
  void declare(const std::string& name) {
    declarations_ += "export type " + name + " = \"" + join(enum_names<T>(), "\" | \"") + "\";\n\n";
  }

  template <class T>
  void declare(const std::string& name) {
    std::vector<std::string> bases;
    mp::mp_for_each<BasesOf<T>>(
        [&](auto base) { bases.push_back(type<typename decltype(base)::type>()); });
    std::string fields;
    mp::mp_for_each<OwnFields<T>>([&](auto member) {
      using Field = std::remove_cvref_t<decltype(std::declval<T>().*member.pointer)>;
      fields += "  " + wire_name(member.name) + (may_be_absent<T, Field>() ? "?: " : ": ");
      if constexpr (kIs<Field, std::optional>) {
        fields += type<typename Field::value_type>() + ";\n";
      } else {
        fields += type<Field>() + ";\n";
      }
    });
    if (fields.empty() && !bases.empty()) {
      declarations_ += "export type " + name + " = " + join(bases, " & ") + ";\n\n";
    } else {
      const std::string extends = bases.empty() ? "" : " extends " + join(bases, ", ");
      declarations_ += "export interface " + name + extends + " {\n" + fields + "}\n\n";
    }
  }

  std::set<std::string> declared_;
  std::string declarations_;
};

std::string constants(const std::string& name,
                      std::initializer_list<std::pair<std::string, int>> values) {
  std::string text = "export const " + name + " = {\n";
  for (const auto& [key, value] : values) text += "  " + key + ": " + std::to_string(value) + ",\n";
  return text + "} as const;\n\n";
}

std::string literal(std::string_view text) { return serialize_json(text); }

/// The values of a choice with their labels, the default first.
template <class T>
std::string choices_of(const T& initial, const FieldInfo& info) {
  if constexpr (std::is_enum_v<T>) {
    const std::vector<std::string_view> labels = split(info.choices, '|');
    std::vector<std::string> entries;
    for (const std::string& name : enum_names<T>()) {
      entries.push_back(name + ": " + literal(labels.at(entries.size())));
    }
    const auto chosen = entries.begin() + static_cast<std::ptrdiff_t>(initial);
    std::rotate(entries.begin(), chosen, chosen + 1);
    return ", choices: { " + join(entries, ", ") + " }";
  }
  return "";
}

/// What the profile tab makes its filter controls and chips from.
std::string view_fields() {
  std::string text =
      "export const VIEW_FIELDS: readonly {\n  name: keyof View;\n  option: string;\n  kind: \"" +
      join(enum_names<FieldKind>(), "\" | \"") +
      "\";\n  section: string;\n  label: string;\n  chip: string | null;\n  initial: unknown;\n"
      "  example?: string;\n  choices?: Record<string, string>;\n}[] = [\n";
  const View defaults;
  for (const std::string_view section : kViewSections) {
    for_each_view_field([&](std::string_view name, auto member, const FieldInfo& info) {
      if (info.section != section) return;
      text += fmt::format(
          "  {{ name: {}, option: {}, kind: {}, section: {}, label: {}, chip: {}, initial: {}{}{} "
          "}},\n",
          literal(wire_name(name)), literal(option_name(name)), serialize_json(info.kind),
          literal(section), literal(info.label),
          info.chip == kNotShown ? "null" : literal(info.chip.empty() ? info.label : info.chip),
          serialize_json(defaults.*member),
          info.example.empty() ? "" : ", example: " + literal(info.example),
          choices_of(defaults.*member, info));
    });
  }
  return text + "];\n\n";
}

void print() {
  TypeScript ts;
  std::string requests;
  std::string notifications;
  mp::mp_for_each<AllMethods>([&]<class Method>(Method) {
    const std::string key = "  \"" + std::string(Method::kMethod) + "\": ";
    const std::string params = ts.type<typename Method::Params>();
    if constexpr (requires { typename Method::Result; }) {
      requests +=
          key + "{ params: " + params + "; result: " + ts.type<typename Method::Result>() + " };\n";
    } else {
      notifications += key + params + ";\n";
    }
  });
  // No method gives these, but `emberline record` and `emberline check` do.
  ts.type<Recorded>();
  ts.type<Checked>();
  std::cout << "// Generated from protocol/*.h by `scripts/build protocol-ts`. Do not edit.\n\n"
            << constants("RpcCode",
                         {{"invalidParams", static_cast<int>(RpcCode::invalid_params)},
                          {"cancelled", static_cast<int>(RpcCode::cancelled)},
                          {"badInput", static_cast<int>(RpcCode::bad_input)},
                          {"overLimit", static_cast<int>(RpcCode::over_limit)},
                          {"unknownProfile", static_cast<int>(RpcCode::unknown_profile)}})
            << constants("BoxFlag", {{"inlined", kBoxInlined},
                                     {"matches", kBoxMatches},
                                     {"hidesMatch", kBoxHidesMatch},
                                     {"gc", kBoxGc},
                                     {"dispatch", kBoxDispatch}})
            << ts.declarations() << view_fields() << "export interface Requests {\n"
            << requests << "}\n\nexport interface Notifications {\n"
            << notifications << "}\n";
}

}  // namespace
}  // namespace emberline

int main() { emberline::print(); }  // NOLINT(bugprone-exception-escape)
