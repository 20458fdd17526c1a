#include <algorithm>
#include <string>

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <rapidcheck/catch.h>

#include "core/base/text.h"
#include "core/symbols/demangle.h"
#include "core/symbols/names.h"

namespace emberline {
namespace {

using std::string;

string demangled(const string& name, const string& system_name,
                 DemangleMode mode = DemangleMode::simple) {
  Symbols symbols;
  const FunctionId id = symbols.functions.add(
      {.name = symbols.strings.intern(name), .system_name = symbols.strings.intern(system_name)});
  demangle_functions(symbols, mode);
  return string(symbols.strings[symbols.functions[id].name]);
}

/// Each parameter is a pair of the one before it.
string doubling_cpp_name(int levels) {
  string name = "_Z1f1A1BIS_S_E";
  for (int level = 1; level <= levels; ++level) {
    name += fmt::format("S0_IS{0}_S{0}_E", "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[level]);
  }
  return name;
}

/// Each generic argument is a tuple of the one before it, twice.
string doubling_rust_name(int levels) {
  constexpr std::string_view kDigits =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  string body = "INvC1a1f";
  std::size_t last = body.size();
  body += "TllE";
  for (int level = 0; level < levels; ++level) {
    const string back = fmt::format("B{}{}_", kDigits[(last - 1) / 62], kDigits[(last - 1) % 62]);
    last = body.size();
    body += fmt::format("T{0}{0}E", back);
  }
  return "_R" + body + "E";
}

TEST_CASE("names get shorter by module, path, arguments, templates and namespaces") {
  const auto [name, forms] = GENERATE(table<string, string>({
      {"main", ""},
      {"example.com/a/index.(*Set[go.shape.int]).Add.func1",
       "index.(*Set[go.shape.int]).Add.func1 | index.(*Set).Add.func1 | (*Set).Add.func1 | "
       "Add.func1"},
      {"github.com/go-chi/chi/v5.New", "chi/v5.New | New"},
      {"slices.Sort[[]net/http.Header]", "slices.Sort | Sort"},
      {"void ns::Grid<double>::at<2>(int, char (*)(int)) const",
       "ns::Grid<double>::at<2> | ns::Grid::at | Grid::at | at"},
      {"(anonymous namespace)::step(int)", "(anonymous namespace)::step | step"},
      {"std::operator<< <char>(Out&, char)",
       "std::operator<< <char> | std::operator<< | operator<<"},
      {"A::operator()(int) const", "A::operator()"},
      {"A::operator+=(int)", "A::operator+= | operator+="},
      {"A::operator bool() const", "A::operator bool | operator bool"},
      {"operator new(unsigned long)", "operator new"},
      {"ns::run() const::{lambda(int)#1}::operator()(int) const",
       "ns::run::{lambda#1}::operator() | run::{lambda#1}::operator()"},
      {"solve.isra.0", ""},
      {"ns::f(int) [clone .cold]", "ns::f(int) | ns::f | f"},
      {"<alloc::vec::Vec<T> as core::ops::Drop>::drop",
       "<alloc::vec::Vec as core::ops::Drop>::drop | alloc::vec::Vec::drop | vec::Vec::drop | "
       "Vec::drop | drop"},
      {"core::iter::<impl Iterator for Range<A>>::next",
       "core::iter::<impl Iterator for Range>::next | Range::next | next"},
      {"app::map::<dyn Fn -> u8>::{{closure}}", "app::map::{{closure}} | map::{{closure}}"},
      {"java/util/HashMap.get", "HashMap.get | get"},
      {"java.util.Date.<init>(long)", "java.util.Date.<init> | util.Date.<init> | Date.<init>"},
      {"System.Linq!System.List`1[T].Add(!0)",
       "System.List`1[T].Add(!0) | System.List`1[T].Add | System.List`1.Add | List`1.Add | Add"},
      {"Shop.Cart..ctor()", "Shop.Cart..ctor | Cart..ctor"},
      {"<module>", ""},
      {"<built-in method builtins.len>", "builtins.len | len"},
      {"<method 'sort' of 'list' objects>", "list.sort | sort"},
      {"Report.total (report.py:12)", "Report.total | total"},
      {"JS:*Parser.parse /app/parser.js:10:3", "Parser.parse | parse"},
      {"(garbage collector)", ""},
      {"Object.<anonymous>", ""},
      {"Base.push!(a::Vector{Int}; k)", "Base.push! | push!"},
      {"Base.:+", ":+"},
      {"Thread 1.2", ""},
      {"src/index/sort.go", "sort.go"},
      {"[libc.so.6]", ""},
  }));
  CAPTURE(name);
  CHECK(join(short_names(name), " | ") == forms);
}

TEST_CASE("a package comes from the name, else the file, else the binary") {
  const auto [name, file, package] = GENERATE(table<string, string, string>({
      {"net/http.(*conn).serve", "server.go", "net/http"},
      {"main.cache.Get.func1", "main.go", "main"},
      {"slices.Sort[[]a/b.T]", "", "slices"},
      {"void std::sort<a::B>(a::B)", "", "std"},
      {"<alloc::vec::Vec<T> as core::ops::Drop>::drop", "", "alloc"},
      {"java.util.HashMap.get(Object)", "", "java.util"},
      {"java/util/HashMap.get", "", "java.util"},
      {"System.Text.Json.Reader.Read()", "", "System.Text.Json"},
      {"shop!Shop.Cart.Add()", "", "shop"},
      {"Report.total", "/app/report.py", "report"},
      {"dot", "/v/site-packages/numpy/core/x.py", "numpy"},
      {"parse", "C:\\app\\node_modules\\@babel\\parser\\index.js", "@babel/parser"},
      {"read", "node:fs", "node"},
      {"solve", "/h/.julia/packages/Optim/x1/src/a.jl", "Optim"},
      {"solve.cold", "src/math/solve.c", "src/math"},
      {"start", "./csu/../csu/libc-start.c", "csu"},
      {"f", "../lib/./a.c", "../lib"},
      {"(anonymous namespace)::f", "", "app"},
  }));
  CAPTURE(name);
  CHECK(package_of(name, file, "/bin/app") == package);
}

TEST_CASE("collectors and dispatchers are flagged") {
  CHECK(runtime_flags("runtime.gcBgMarkWorker.func2") == kGcFrame);
  CHECK(runtime_flags("coreclr!WKS::gc_heap::mark_phase") == kGcFrame);
  CHECK(runtime_flags("ijl_apply_generic") == kDispatchFrame);
  CHECK(runtime_flags("runtime.mallocgc") == 0);
}

TEST_CASE("any name has forms that only get shorter") {
  rc::prop("short_names", [] {
    const auto piece =
        rc::gen::element<string>("a", "B", ".", "::", "(", ")", "<", ">", "[", "]", "{", "/", "!",
                                 " ", "operator", " as ", "<impl ", "v2", "é");
    const string name = join(*rc::gen::container<std::vector<string>>(piece), "");
    std::size_t size = name.size();
    for (const string& form : short_names(name)) {
      RC_ASSERT(!form.empty() && form.size() < size && is_utf8(form));
      size = form.size();
    }
    RC_ASSERT(!package_of(name, name, "app").empty());
    RC_ASSERT(name.empty() || !demangled(name, name).empty());
  });
}

TEST_CASE("the four modes keep ever more of a name") {
  const auto [name, simple, templates, full] = GENERATE(table<string, string, string, string>({
      {"_ZNK2ns4GridIdE2atIiEEvT_.cold", "ns::Grid::at", "ns::Grid<double>::at<int>",
       "void ns::Grid<double>::at<int>(int) const"},
      {"__ZNSt6vectorIiSaIiEE5clearEv", "std::vector::clear",
       "std::vector<int, std::allocator<int> >::clear",
       "std::vector<int, std::allocator<int> >::clear()"},
      {"_ZZ3runiENKUldE0_clEd", "run()::{lambda(double)#2}::operator()",
       "run()::{lambda(double)#2}::operator()",
       "run(int)::{lambda(double)#2}::operator()(double) const"},
      {"_ZN28_$LT$a..T$u20$as$u20$Run$GT$4step17ha54e8b44416b16c6E.llvm.7", "<a::T as Run>::step",
       "<a::T as Run>::step", "<a::T as Run>::step"},
      {"_RINvNtC4core3mem4swaplE", "core::mem::swap", "core::mem::swap::<i32>",
       "core::mem::swap::<i32>"},
      {"List<T>.Add(x)", "List.Add", "List<T>.Add", "List<T>.Add(x)"},
      {"_Z4swapIiE?", "swap", "swap<int>", "swap<int>"},
      {"<module>", "<module>", "<module>", "<module>"},
      {"a.B.<init>(int)", "a.B.<init>(int)", "a.B.<init>(int)", "a.B.<init>(int)"},
      {"p.(*T[int]).F", "p.(*T[int]).F", "p.(*T[int]).F", "p.(*T[int]).F"},
      {"_Zebra", "_Zebra", "_Zebra", "_Zebra"},
  }));
  CAPTURE(name);
  CHECK(demangled(name, name) == simple);
  CHECK(demangled("", name) == simple);
  CHECK(demangled("stale", name, DemangleMode::templates) == templates);
  CHECK(demangled("stale", name, DemangleMode::full) == full);
  CHECK(demangled("stale", name, DemangleMode::none) == name);
}

TEST_CASE("only a name that nobody has chosen is changed") {
  CHECK(demangled("chosen", "_Z1fv") == "chosen");
  CHECK(demangled("_Z1fv", "") == "f");
  CHECK(demangled("f<int>(int)", "") == "f<int>(int)");
}

TEST_CASE("a name that expands without end or nests deeply stays mangled") {
  CHECK_THAT(demangled("", doubling_cpp_name(2), DemangleMode::full),
             Catch::StartsWith("f(A, B<A, A>, B<B<A, A>, B<A, A> >, "));
  CHECK_THAT(demangled("", doubling_rust_name(1), DemangleMode::full),
             Catch::Equals("a::f::<(i32, i32), ((i32, i32), (i32, i32))>"));
  const string name =
      GENERATE(doubling_cpp_name(13), doubling_cpp_name(34), doubling_rust_name(60),
               "_Z1f" + string(200'000, 'P') + "i", "_RINvC1a1f" + string(9000, 'S') + "lE",
               string("_RNvB_1a"), string("_ZN1AcvT_IS0_EEv"));
  CHECK(demangled("", name, DemangleMode::full).starts_with("_"));
}

TEST_CASE("no rule of the grammar nests deeply enough to overflow the stack") {
  const auto [start, level] = GENERATE(table<string, string>({
      {"_Z", "Z"},
      {"_Z", "GA"},
      {"_Z", "Th_"},
      {"_ZN", "1a"},
      {"_Z1f", "Z"},
      {"_Z1f", "F"},
      {"_Z1f", "K"},
      {"_Z1f", "U1a"},
      {"_Z1f", "1aI"},
      {"_Z1f", "Ncv"},
      {"_Z1fI", "J"},
      {"_Z1fDT", "ng"},
      {"_Z1fDTil", "di1a"},
      {"_ZUl", "Tt"},
      {"_ZUl", "Tp"},
  }));
  string name = start;
  while (name.size() < 16'000) name += level;
  name += "E";
  CAPTURE(start, level);
  // If only its parameters cannot be read, a function still gets its name.
  const string shown = demangled("", name, DemangleMode::full);
  CHECK((shown == name || shown == "f"));
}

TEST_CASE("many names that each expand a lot share one allowance") {
  Symbols symbols;
  for (int i = 0; i < 3000; ++i) {
    symbols.functions.add(
        {.name = symbols.strings.intern(fmt::format("{}5N{:04}", doubling_cpp_name(10), i))});
  }
  demangle_functions(symbols, DemangleMode::full);
  CHECK(symbols.strings[symbols.functions[FunctionId{1}].name].starts_with("f("));
  CHECK(symbols.strings.bytes() < 64U << 20);
}

}  // namespace
}  // namespace emberline
