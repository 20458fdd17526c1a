#include "core/symbols/names.h"

#include <algorithm>
#include <initializer_list>

#include "core/base/path_text.h"
#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/model/profile.h"
#include "core/symbols/brackets.h"

namespace emberline {
namespace {

using std::string_view;
using Words = std::initializer_list<string_view>;

bool is_one_of(string_view text, Words words) {
  return std::ranges::find(words, text) != words.end();
}

bool starts_with_any(string_view text, Words starts) {
  return std::ranges::any_of(starts, [&](string_view start) { return text.starts_with(start); });
}

bool is_capitalised(string_view text) { return !text.empty() && text[0] >= 'A' && text[0] <= 'Z'; }

string_view extension(string_view path) {
  const std::size_t dot = path.rfind('.');
  return dot == npos ? string_view{} : path.substr(dot + 1);
}

/// Whether the file is in a language whose modules are files and whose function names omit them.
bool is_script(string_view path) {
  return is_one_of(extension(path), {"py", "pyx", "js", "mjs", "cjs", "jsx", "ts", "tsx", "mts",
                                     "jl", "rb", "php", "lua"});
}

/// Whether `name` is that of a source file or a binary, as a row's is at some granularities. Such a
/// name must not be split at its dot, which would shorten `util.cc` to `cc`.
bool is_file_name(string_view name) {
  if (find_any<'(', '<', '['>(name) != npos || name.find("::") != npos) return false;
  return is_script(name) || name.find(".so.") != npos ||
         is_one_of(extension(name), {"c", "cc", "cpp", "cxx", "h", "hh", "hpp", "tcc", "s", "S",
                                     "go", "rs", "java", "kt", "scala", "cs", "so", "dll", "exe"});
}

/// Returns the length of the module in `Module!Type.Method`, or 0 if the name has no module.
std::size_t module_length(string_view name) {
  const std::size_t mark = find_outside(name, "!");
  if (mark == npos || mark + 1 == name.size()) return 0;
  const char after = name[mark + 1];
  const bool names_something = is_word_char(after) || after == '<' || after == '?';
  return names_something && !name.substr(0, mark).ends_with("operator") ? mark : 0;
}

/// Removes what profilers add around a name: V8's prefix (`LazyCompile:*`), a trailing file and
/// line, GCC's `[clone .cold]` and Julia's `where` clause.
string_view without_annotations(string_view name) {
  if (starts_with_any(name, {"LazyCompile:", "JS:", "Function:", "InterpretedFunction:"})) {
    const std::size_t start = name.find_first_not_of("*~^+", name.find(':') + 1);
    if (start != npos && name[start] != ' ') name.remove_prefix(start);
  }
  if (name.find(' ') == npos) return name;
  for (const string_view note : {" /", " file:", " node:", " - ", " [clone ", " where "}) {
    if (const std::size_t at = find_outside(name, note, 1); at != npos) name = name.substr(0, at);
  }
  const std::size_t place = find_outside(name, " (", 1);
  const bool is_place = place != npos && skip_piece(name, place + 1) == name.size() &&
                        name.find_first_of(".:", place) != npos;
  return is_place ? name.substr(0, place) : name;
}

/// Turns cProfile's `<built-in method builtins.len>` into `builtins.len`, and its
/// `<method 'sort' of 'list' objects>` into `list.sort`. Other names are unchanged.
std::string plain_builtin(string_view name) {
  constexpr string_view kBuiltIn = "<built-in method ";
  if (name.starts_with(kBuiltIn) && name.ends_with('>')) {
    return std::string(name.substr(kBuiltIn.size(), name.size() - kBuiltIn.size() - 1));
  }
  if (name.starts_with("<method '")) {
    const auto parts = split(name, '\'');
    if (parts.size() == 5) return std::string(parts[3]) + "." + std::string(parts[1]);
  }
  return std::string(name);
}

/// Returns the length of a leading path such as `github.com/user/` or `java/util/`, including its
/// last slash, or 0 if there is none.
std::size_t path_length(string_view name) {
  const string_view head = name.substr(0, find_any<'(', '[', '<', '{', ' ', ':', '$'>(name));
  const std::size_t slash = head.rfind('/');
  if (slash == npos || slash + 1 == name.size() || !is_word_char(name[slash + 1])) return 0;
  // In Go's `user/chi/v5.Mux` the package is `chi`, so that component stays with the name.
  const string_view last = head.substr(slash + 1, head.find('.', slash) - slash - 1);
  if (slash > 0 && last.starts_with('v') && is_digits(last.substr(1))) {
    return head.rfind('/', slash - 1) + 1;
  }
  return slash + 1;
}

/// Removes the parameter list, and with it the return type and the qualifiers:
/// `int A::f(char) const` becomes `A::f`. A name with no parameter list is unchanged.
std::string without_arguments(string_view name) {
  if (name.find('(') == npos) return std::string(name);
  std::string bare = without_groups(name, "(");
  if (bare.size() == name.size()) return bare;
  std::string kept;
  bool in_operator = false;
  for (std::size_t at = 0; at < bare.size();) {
    std::size_t end = skip_piece(bare, at);
    if (bare[at] != ' ') {
      kept.append(bare, at, end - at);
    } else {
      while (end < bare.size() && (is_word_char(bare[end]) || bare[end] == '&')) ++end;
      const string_view word = string_view(bare).substr(at + 1, end - at - 1);
      in_operator = in_operator || kept.ends_with("operator");
      if (!is_one_of(word, {"const", "volatile", "noexcept", "&", "&&"})) {
        // A space ends the return type, except in names like `operator new` and
        // `operator<< <char>`.
        if (in_operator || bare[at + 1] == '<') {
          kept += ' ';
        } else {
          kept.clear();
        }
        end = at + 1;
      }
    }
    at = end;
  }
  return kept.empty() ? bare : kept;
}

/// Turns Rust's `<Type as Trait>::f` and `m::<impl Trait for Type>::f` into `Type::f`.
std::string without_trait(string_view name) {
  const std::size_t inner = name.starts_with('<') ? 0 : find_outside(name, "::<impl ");
  if (inner == npos) return std::string(name);
  const std::size_t open = name.find('<', inner);
  const std::size_t end = skip_piece(name, open);
  if (!name.substr(end).starts_with("::")) return std::string(name);
  string_view type = name.substr(open + 1, end - open - 2);
  type = type.substr(0, find_outside(type, " as "));
  if (const std::size_t at = find_outside(type, " for "); at != npos) type.remove_prefix(at + 5);
  for (const string_view word : {"impl ", "&", "mut ", "*const ", "*mut ", "dyn "}) {
    if (type.starts_with(word)) type.remove_prefix(word.size());
  }
  return std::string(type).append(name.substr(end));
}

/// Returns the index at which each part of a qualified name starts; `.` and `::` separate the
/// parts. A name with a space outside brackets, such as `Thread 1.2`, is prose and has only one
/// part.
std::vector<std::size_t> part_starts(string_view name) {
  constexpr std::size_t kUsualParts = 8;
  std::vector<std::size_t> starts;
  starts.reserve(kUsualParts);
  starts.push_back(0);
  for (std::size_t at = 0; at + 1 < name.size(); at = skip_piece(name, at)) {
    if (name[at] == ' ') {
      if (!name.substr(0, at).ends_with("operator")) starts.resize(1);
      break;
    }
    // A part may begin with a dot or a colon: .NET's `.ctor`, Julia's `:+`.
    if (at <= starts.back()) continue;
    if (name[at] == '.') {
      starts.push_back(at + 1);
    } else if (name[at] == ':' && name[at + 1] == ':' && at + 2 < name.size()) {
      starts.push_back(at + 2);
    }
  }
  return starts;
}

/// Whether this part means nothing without the part before it, as with a closure (`func1`,
/// `{lambda()#1}`), a constructor (`.ctor`) or a compiler's clone (`cold`).
bool needs_enclosing_part(string_view part) {
  for (const string_view word : {"func", "gowrap", "deferwrap", "$_", ""}) {
    if (part.starts_with(word) && is_digits(part.substr(word.size()))) return true;
  }
  return starts_with_any(part, {"{", "<", "'lambda", "operator()", "MoveNext"}) ||
         is_one_of(part, {".ctor", ".cctor", "cold", "isra", "part", "constprop", "llvm"});
}

/// Returns the part with this index, without its separator.
string_view part(string_view name, const std::vector<std::size_t>& starts, std::size_t index) {
  if (index + 1 == starts.size()) return name.substr(starts[index]);
  const std::size_t end = starts[index + 1] - (name[starts[index + 1] - 1] == ':' ? 2 : 1);
  return name.substr(starts[index], end - starts[index]);
}

/// Returns the index of the last part that can stand alone, where the function's own name starts.
std::size_t own_part(string_view name, const std::vector<std::size_t>& starts) {
  std::size_t own = starts.size() - 1;
  while (own > 0 && needs_enclosing_part(part(name, starts, own))) --own;
  return own;
}

/// Returns the package that a qualified name starts with, or "" if it has none. `file` serves only
/// to recognize Go.
std::string package_by_name(string_view name, string_view file) {
  if (const std::size_t length = module_length(name)) return std::string(name.substr(0, length));
  const std::string plain = without_trait(
      without_groups(without_arguments(plain_builtin(without_annotations(name))), "<[{"));
  if (is_file_name(plain)) return {};
  const string_view text = plain;

  if (const std::size_t path = path_length(text)) {
    // Go writes `net/http.Serve`, whose package is `net/http`. The JVM writes `java/util/Map.get`,
    // whose package is `java.util`.
    if (!is_capitalised(text.substr(path)) || extension(file) == "go") {
      return plain.substr(0, plain.find('.', path));
    }
    std::string java = plain.substr(0, path - 1);
    std::ranges::replace(java, '/', '.');
    return java;
  }

  const std::vector<std::size_t> starts = part_starts(text);
  const std::size_t own = own_part(text, starts);
  const bool is_go = extension(file) == "go";
  if (starts.size() == 1 || (own == 0 && !is_go) || !is_word_char(text[0])) return {};
  if (is_go || text[starts[1] - 1] == ':' || own < 2) return std::string(part(text, starts, 0));
  // A Java package ends before the first capitalized part. In .NET every part is capitalized, so
  // the namespace is taken to end before the method's type.
  std::size_t type = 1;
  while (type < own && !is_capitalised(part(text, starts, type))) ++type;
  if (is_capitalised(text)) type = own - 1;
  return plain.substr(0, starts[type == own ? 1 : type] - 1);
}

/// Normalizes `./csu/../csu` to `csu`, so that a folder is one package however a build spelled it.
std::string plain_folder_name(string_view folder) {
  return folder.find("./") == npos && !folder.ends_with('.') ? std::string(folder)
                                                             : without_dots(folder);
}

/// Returns the name of the installed package that holds `file`, if there is one. Otherwise it
/// returns the module's name for a script, and the folder for any other file.
std::string package_by_file(string_view file) {
  std::string path(file);
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with("node:")) return "node";
  for (const string_view store :
       {"node_modules/", "site-packages/", "dist-packages/", ".julia/packages/"}) {
    const std::size_t at = path.rfind(store);
    if (at == npos) continue;
    const std::size_t start = at + store.size();
    // A scoped npm package has two components, as in `@babel/core`.
    const std::size_t end = path[start] == '@' ? path.find('/', path.find('/', start) + 1)
                                               : path.find_first_of("/.", start);
    return path.substr(start, end - start);
  }
  const std::size_t slash = path.rfind('/');
  const string_view folder = string_view(path).substr(0, slash == npos ? 0 : slash);
  if (!is_script(path)) return plain_folder_name(folder);
  const string_view base = base_name(path);
  const string_view stem = base.substr(0, base.rfind('.'));
  const bool names_folder = !folder.empty() && is_one_of(stem, {"__init__", "index"});
  return std::string(names_folder ? base_name(folder) : stem);
}

}  // namespace

std::vector<std::string> short_names(string_view name) {
  std::vector<std::string> forms;
  const auto current = [&] { return forms.empty() ? name : string_view(forms.back()); };
  const auto offer = [&](string_view form) {
    if (!form.empty() && form.size() < current().size()) forms.push_back(std::string(form));
  };

  // Each step shortens the previous form, and the least informative parts go first.
  offer(without_annotations(name));
  if (is_file_name(current())) {
    offer(base_name(current()));
    return forms;
  }
  if (current().starts_with('<')) offer(plain_builtin(current()));
  if (const std::size_t length = module_length(current())) offer(current().substr(length + 1));
  offer(current().substr(path_length(current())));
  offer(without_arguments(current()));
  if (find_any<'<', '[', '{'>(current()) != npos) {
    offer(without_groups(current(), "<[{"));
    offer(without_trait(current()));
  }

  // Only the innermost few namespaces get a form each, so that the list stays short.
  constexpr std::size_t kMostNamespaces = 3;
  const std::string qualified(current());
  const std::vector<std::size_t> starts = part_starts(qualified);
  const std::size_t own = own_part(qualified, starts);
  for (std::size_t first = own - std::min(own, kMostNamespaces); first <= own; ++first) {
    offer(string_view(qualified).substr(starts[first]));
  }
  return forms;
}

std::string without_signature(string_view name) {
  return without_groups(without_arguments(name), "<");
}

std::string package_of(string_view name, string_view file, string_view binary) {
  const bool file_tells_better = is_script(file) || file.starts_with("node:");
  std::string package = file_tells_better ? "" : package_by_name(name, file);
  if (package.empty()) package = package_by_file(file);
  return package.empty() ? std::string(base_name(binary)) : package;
}

unsigned runtime_flags(string_view name) {
  if (name.starts_with("runtime.")) {
    name.remove_prefix(name.find('.') + 1);
    const bool collects =
        name == "GC" ||
        starts_with_any(name, {"gcBgMark", "gcDrain", "gcAssist", "gcStart", "gcMark", "gcSweep",
                               "bgsweep", "bgscavenge", "markroot", "scanobject", "scanObject",
                               "scanSpan", "scanblock", "scanstack", "greyobject", "sweepone"});
    return collects ? kGcFrame : 0;
  }
  if (const std::size_t length = module_length(name)) name.remove_prefix(length + 1);
  if (starts_with_any(
          name, {"(garbage collect", "<built-in method gc.collect", "gc_collect_", "jl_gc_collect",
                 "ijl_gc_collect", "_jl_gc_collect", "gc_mark", "gc_sweep", "WKS::gc_heap::",
                 "SVR::gc_heap::", "v8::internal::Heap::CollectGarbage", "v8::internal::Scavenger",
                 "v8::internal::MarkCompactCollector", "G1CollectedHeap::do_collection",
                 "G1ConcurrentMark", "G1ParScanThreadState::", "PSScavenge::"})) {
    return kGcFrame;
  }
  const bool dispatches =
      is_one_of(name, {"jl_apply_generic", "ijl_apply_generic", "jl_invoke", "ijl_invoke",
                       "objc_msgSend", "vtable stub", "itable stub"});
  return dispatches ? kDispatchFrame : 0;
}

}  // namespace emberline
