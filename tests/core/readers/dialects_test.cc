#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "core/readers/common/frames.h"
#include "core/symbols/demangle.h"
#include "tests/core/readers/reading.h"

namespace emberline::test {
namespace {

/// Returns `name|file|line`, with `^` before a line that is the function's start.
std::string fields_of(std::string_view text, FrameOrigin origin,
                      Spelling expected = Spelling::plain) {
  const FrameText frame = parse_frame_text(text, origin, expected).frame;
  return fmt::format("{}|{}|{}{}", frame.name, frame.file, frame.start_line > 0 ? "^" : "",
                     frame.start_line > 0 ? frame.start_line : frame.line);
}

using Spellings = std::vector<std::pair<std::string, std::string>>;

TEST_CASE("a text with a path and a line is taken apart in folded stacks and in titles") {
  for (const auto& [text, fields] : Spellings{
           {"parse (app.py:12)", "parse|app.py|12"},
           {"f (file:///a%20b/x.js:3:9)", "f|/a b/x.js|3"},
           {"block in run - /a b.rb:3", "block in run|/a b.rb|3"},
           {"app.py:12 - Shop.add", "Shop.add|app.py|12"},
           {"app.py:Shop.add:12", "Shop.add|app.py|12"},
           {"<frozen runpy>:<module>:87", "<module>|<frozen runpy>|87"},
           {"C:\\My App\\a.py:f.<locals>.g:3", "f.<locals>.g|C:\\My App\\a.py|3"},
           {"C:/app/a.py:f:3", "f|C:/app/a.py|3"},
           {"shop::add:src/shop.rs:15", "shop::add|src/shop.rs|15"},
           {"shop::add:C:\\shop\\lib.rs:15", "shop::add|C:\\shop\\lib.rs|15"},
           {"shop::add:C:/shop/lib.rs:15", "shop::add|C:/shop/lib.rs|15"},
           {"f:/src/main.c:7", "f|/src/main.c|7"},
           {"main:main.c:7", "main|main.c|7"},
           {"Shop.add /my app/a.py:4", "Shop.add|/my app/a.py|4"},
           {"a.b.C$D.run(C.kt:12)", "a.b.C$D.run|a/b/C.kt|12"},
           {"JS:*get size /my app/a.js:3:9", "get size|/my app/a.js|^3"},
           {"JS:^f C:\\my app\\a.js:3:9", "f|C:\\my app\\a.js|^3"},
           {"Script:~ file:///app/a.mjs:1:1", "|/app/a.mjs|^1"},
           {"Eval:~ node:internal/main:1:1", "|node:internal/main|^1"},
       }) {
    CHECK(fields_of(text, FrameOrigin::folded) == fields);
    CHECK(fields_of(text, FrameOrigin::title) == fields);
  }
}

TEST_CASE("the symbols of JIT compilers are taken apart in perf and in folded stacks") {
  for (const auto& [text, fields] : Spellings{
           {"Lcom/shop/Cart$Item;::add", "com.shop.Cart$Item.add|com/shop/Cart.java|0"},
           {"Lcom/shop/Cart;.add(Ljava/lang/String;)V", "com.shop.Cart.add|com/shop/Cart.java|0"},
           {"Lcom/shop/Cart:::<init>_[j]", "com.shop.Cart.<init>|com/shop/Cart.java|0"},
           {"LCart;::add", "Cart.add|Cart.java|0"},
           {"int[] com.shop.Cart.add(int, a.B)", "com.shop.Cart.add|com/shop/Cart.java|0"},
           {"py::Shop.add:/app/a.py", "Shop.add|/app/a.py|0"},
           {"LazyCompile:~f /a.js:3", "f|/a.js|^3"},
           {"void [App] Shop::Add(int32)[OptimizedTier1]", "void [App] Shop::Add(int32)||0"},
       }) {
    CHECK(fields_of(text, FrameOrigin::symbol) == fields);
    CHECK(fields_of(text, FrameOrigin::folded) == fields);
  }
}

TEST_CASE("text that only resembles a spelling stays whole") {
  const auto is_whole = [](const std::string& text, FrameOrigin origin) {
    return fields_of(text, origin) == text + "||0";
  };
  for (const char* text : {"Lexer::next",
                           "py::object::get",
                           "std::get<0>(a::B)",
                           "net/http.Serve",
                           "kworker/0:1",
                           "kworker/u8:2:3",
                           "12:30:05",
                           "host:eu:80",
                           "Foo.bar",
                           "f (anonymous namespace)",
                           "void f(int)",
                           "Builtin:ArrayMap",
                           "a:",
                           ":",
                           "L;",
                           "L:",
                           "()",
                           "(:1)",
                           " - ",
                           "::1",
                           "worker 1:2",
                           "app.js:3:9"}) {
    CAPTURE(text);
    CHECK(is_whole(text, FrameOrigin::folded));
    CHECK(is_whole(text, FrameOrigin::symbol));
    CHECK(is_whole(text, FrameOrigin::title));
  }
  for (const char* text : {"connect (db.example.com:5432)", "Fetch (http://localhost:8080)",
                           "Compile (main.cpp)", "GET /users:7", "Step - 1.5", "read_[k]"}) {
    CAPTURE(text);
    CHECK(is_whole(text, FrameOrigin::title));
  }
}

TEST_CASE("a writer's own spelling needs no path") {
  CHECK(fields_of("pytest:main:3", FrameOrigin::folded) == "pytest:main:3||0");
  CHECK(fields_of("pytest:main:3", FrameOrigin::folded, Spelling::file_name_line) ==
        "main|pytest|3");
  CHECK(fields_of("/a - b/c.py:f:-1", FrameOrigin::folded, Spelling::file_name_line) ==
        "f|/a - b/c.py|0");
}

TEST_CASE("a Rust name that was demangled as C++ is finished") {
  for (const auto& [text, name] : Spellings{
           {"shop::add::h0123456789abcdef", "shop::add"},
           {"shop::add::h0123456789abcdef.llvm.42", "shop::add"},
           {"_$LT$a..B$u20$as$u20$a..T$GT$::f::h0123456789abcdef", "<a::B as a::T>::f"},
           {"_$LT$$u5b$$LP$u8$C$$RF$str$RP$$u3b$$u20$2$u5d$$GT$::f", "<[(u8,&str); 2]>::f"},
           {"rt::start::_$u7b$$u7b$closure$u7d$$u7d$", "rt::start::{{closure}}"},
           {"_ZN13_$LT$a..B$GT$1f17h0123456789abcdefE", "<a::B>::f"},
           {"shop::hash", "shop::hash"},
           {"Outer$C$1.run", "Outer$C$1.run"},
       }) {
    Profile profile = read_bytes("main;" + text + " 1\n").profile;
    demangle_functions(profile.symbols, DemangleMode::simple);
    CHECK(stacks_of(profile) == "main;" + name + " 1");
  }
}

}  // namespace
}  // namespace emberline::test
