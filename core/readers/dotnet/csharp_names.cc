#include "core/readers/dotnet/csharp_names.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/base/text.h"
#include "core/io/decimal.h"

namespace emberline::dotnet {
namespace {

using std::string_view;

/// Deeper types and generated names stay as they are, which bounds the recursion.
constexpr int kDeepestName = 8;

/// Reference types share their generic code, and the runtime then names the argument `__Canon`.
constexpr std::array<std::pair<string_view, string_view>, 16> kKeywords{{
    {"System.__Canon", "T"},
    {"System.Boolean", "bool"},
    {"System.Byte", "byte"},
    {"System.Char", "char"},
    {"System.Decimal", "decimal"},
    {"System.Double", "double"},
    {"System.Int16", "short"},
    {"System.Int32", "int"},
    {"System.Int64", "long"},
    {"System.Object", "object"},
    {"System.SByte", "sbyte"},
    {"System.Single", "float"},
    {"System.String", "string"},
    {"System.UInt16", "ushort"},
    {"System.UInt32", "uint"},
    {"System.UInt64", "ulong"},
}};

/// Splits `text` at each `separator` that is outside all brackets.
std::vector<string_view> split_outside(string_view text, char separator) {
  std::vector<string_view> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '[' || text[at] == '<' ? 1 : text[at] == ']' || text[at] == '>' ? -1 : 0;
    if (depth != 0 || text[at] != separator) continue;
    parts.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  parts.push_back(text.substr(start));
  return parts;
}

/// A name that the compiler made, such as `<Total>b__4_0`.
struct Generated {
  /// The member that it was written in, which may be a generated one too.
  string_view member;
  /// Starts with a letter for its kind: `b` for a lambda, `d` for the body of an async method or an
  /// iterator, `g` for a local function, and `c` for the class that holds lambdas.
  string_view rest;
};

std::optional<Generated> as_generated(string_view name) {
  const std::size_t close = name.rfind('>');
  if (!name.starts_with('<') || close == npos) return std::nullopt;
  return Generated{name.substr(1, close - 1), name.substr(close + 1)};
}

std::string member_name(string_view method, int depth = 0) {
  const std::optional<Generated> generated = as_generated(method);
  if (!generated || depth > kDeepestName) return std::string(method);
  const auto [member, rest] = *generated;
  if (rest == "$") return "<" + std::string(member) + ">";
  const std::string outer = member_name(member, depth + 1);
  if (rest.starts_with("g__")) return outer + "." + std::string(rest.substr(3, rest.find('|') - 3));
  const auto number = parse_integer<std::uint16_t>(rest.substr(rest.rfind('_') + 1));
  if (!rest.starts_with("b__") || !number) return std::string(method);
  return outer + ".{lambda#" + std::to_string(*number + 1) + "}";
}

/// The runtime lists the arguments of a nested type and of all types around it at the end, and says
/// after a backtick how many each takes: ``Map`2+Enumerator[System.Int32,System.Byte]``.
struct TypeParts {
  /// The outermost comes first, with its namespace.
  std::vector<string_view> names;
  std::vector<string_view> arguments;

  explicit TypeParts(string_view type) {
    const std::size_t open = type.find('[', type.find('`'));
    if (open != npos && type.ends_with(']')) {
      arguments = split_outside(type.substr(open + 1, type.size() - open - 2), ',');
      type = type.substr(0, open);
    }
    names = split_outside(type, '+');
  }
};

std::string type_name(const TypeParts& type, int depth);

/// An argument is named without its namespace.
std::string argument_name(string_view argument, int depth) {
  const auto* const keyword =
      std::ranges::find(kKeywords, argument, [](const auto& entry) { return entry.first; });
  if (keyword != kKeywords.end()) return std::string(keyword->second);
  if (depth > kDeepestName) return std::string(argument);
  TypeParts parts(argument);
  parts.names.front() = split_outside(parts.names.front(), '.').back();
  return type_name(parts, depth + 1);
}

std::string type_name(const TypeParts& type, int depth) {
  std::vector<std::string> parts;
  auto argument = type.arguments.begin();
  for (const string_view name : type.names) {
    const std::size_t tick = name.rfind('`');
    const int arity = tick == npos ? 0 : parse_integer<int>(name.substr(tick + 1)).value_or(0);
    std::vector<std::string> own;
    while (std::ssize(own) < arity && argument != type.arguments.end())
      own.push_back(argument_name(*argument++, depth));
    parts.emplace_back(arity > 0 ? name.substr(0, tick) : name);
    if (!own.empty()) parts.back() += "<" + join(own, ", ") + ">";
  }
  return join(parts, ".");
}

}  // namespace

std::string csharp_name(string_view type, string_view method) {
  TypeParts parts(type);
  std::string name = member_name(method);
  for (; parts.names.size() > 1; parts.names.pop_back()) {
    const std::optional<Generated> generated = as_generated(parts.names.back());
    if (!generated) break;
    const bool holds_lambdas = generated->member.empty() && as_generated(method);
    if (generated->rest.starts_with('d') && !generated->member.empty()) {
      const std::string inner = method == "MoveNext" ? "" : ".{" + name + "}";
      name = member_name(generated->member) + inner;
      method = generated->member;
    } else if (!holds_lambdas) {
      break;
    }
  }
  return type.empty() ? name : type_name(parts, 0) + "." + name;
}

}  // namespace emberline::dotnet
