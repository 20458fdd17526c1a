#include "core/symbols/demangle.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/symbols/brackets.h"
#include "core/symbols/manglings.h"

namespace emberline {
namespace {

constexpr std::size_t kMaxMangledName = std::size_t{16} << 10;
/// The largest budget for one name. Measuring overestimates, so this exceeds the limit on the
/// result.
constexpr std::size_t kMaxWorkPerName = 16 * kMaxDemangledName;

/// Demangles the names of one profile within a shared allowance of work, which grows in proportion
/// to the mangled bytes seen. A limit on each name would not be enough: many names that are each
/// just under it could still take gigabytes.
class Demangler {
 public:
  explicit Demangler(DemangleMode mode) : mode_(mode) {}

  /// Returns nothing if `name` is not mangled, is malformed, or is too costly.
  std::optional<std::string> operator()(std::string_view name) {
    // macOS puts one more underscore in front of every symbol.
    if (name.starts_with("__")) name.remove_prefix(1);
    if (!name.starts_with('_') || name.size() > kMaxMangledName) return std::nullopt;

    allowance_ += kWorkPerByte * name.size();
    std::size_t budget = std::min(allowance_, kMaxWorkPerName);
    allowance_ -= budget;
    auto text = demangle_rust(name, mode_, budget);
    if (!text) text = demangle_itanium(name, mode_, budget);
    allowance_ += budget;
    if (text && (text->empty() || text->size() > kMaxDemangledName)) text.reset();
    return text;
  }

 private:
  static constexpr std::size_t kWorkPerByte = 64;
  DemangleMode mode_;
  std::size_t allowance_ = 32 * kMaxWorkPerName;
};

/// pprof's test for a C++ name that the profiler has already demangled. The exceptions are for
/// Java's `.<init>` and for the methods of Go's generic types, as in `(*List[T]).Len`.
bool looks_like_cpp(std::string_view name) {
  const auto has = [&](std::string_view text) { return name.find(text) != std::string_view::npos; };
  return (name.find_first_of("<>[]") != std::string_view::npos || has("::")) && !has(".<") &&
         !has("]).");
}

}  // namespace

void demangle_functions(Symbols& symbols, DemangleMode mode) {
  Demangler demangle(mode);
  for (Function& function : symbols.functions) {
    const bool has_system_name = function.system_name != StringId::empty;
    if (has_system_name && (mode != DemangleMode::simple || function.name == StringId::empty)) {
      function.name = function.system_name;
    }
    if (mode == DemangleMode::none) continue;
    const std::string_view name = symbols.strings[function.name];
    if (const auto text = finish_legacy_rust(name)) {
      if (!has_system_name) function.system_name = function.name;
      function.name = symbols.strings.intern(*text);
      continue;
    }
    if (has_system_name && function.name != function.system_name) continue;
    if (const auto text = demangle(name)) {
      function.system_name = function.name;
      function.name = symbols.strings.intern(*text);
    } else if (has_system_name && mode != DemangleMode::full && looks_like_cpp(name)) {
      const std::string_view unwanted = mode == DemangleMode::simple ? "(<" : "(";
      function.name = symbols.strings.intern(without_groups(name, unwanted));
    }
  }
}

}  // namespace emberline
