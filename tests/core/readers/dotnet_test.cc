#include <catch2/catch.hpp>

#include "core/history/spelled_name.h"
#include "core/readers/dotnet/csharp_names.h"

// tests/e2e/test_dotnet.py has the tests of whole traces.
namespace emberline::test {
namespace {

TEST_CASE("the names of .NET are written as in C#, and lead to their declarations") {
  struct Row {
    std::string type, method, name, word;
  };
  for (const auto& [type, method, name, word] : std::vector<Row>{
           {"Shop.Cart", "Add", "Shop.Cart.Add", "Add"},
           {"Shop.Cart+Item", "get_Price", "Shop.Cart.Item.get_Price", "Price"},
           {"Shop.Cart", ".ctor", "Shop.Cart..ctor", "Cart"},
           {"Cart+<PayAsync>d__1", "MoveNext", "Cart.PayAsync", "PayAsync"},
           {"Cart+<All>d__2`1[System.__Canon]", "MoveNext", "Cart.All", "All"},
           {"Cart+<>c", "<Total>b__4_0", "Cart.Total.{lambda#1}", "Total"},
           {"Cart+<>c__DisplayClass4_0", "<Total>b__2", "Cart.Total.{lambda#3}", "Total"},
           {"Cart+<>c+<<Total>b__4_1>d", "MoveNext", "Cart.Total.{lambda#2}", "Total"},
           {"Cart", "<Total>g__Tax|4_1", "Cart.Total.Tax", "Tax"},
           {"Program+<<Main>$>d__0", "MoveNext", "Program.<Main>", "Program"},
           {"Program", "<<Main>$>g__Big|0_2", "Program.<Main>.Big", "Big"},
           {"Map`2+Walker[System.Int32,A.Pair`1[System.__Canon]]", "Next",
            "Map<int, Pair<T>>.Walker.Next", "Next"},
       }) {
    CHECK(dotnet::csharp_name(type, method) == name);
    CHECK(SpelledName(name).word == word);
  }
}

}  // namespace
}  // namespace emberline::test
