#pragma once
#include <string>
#include <string_view>

namespace emberline::dotnet {

/// Returns a method's name as it is written in C#, given its type and name in the runtime.
///
///     type                          method                result
///     Shop.Cart+<PayAsync>d__1      MoveNext              Shop.Cart.PayAsync
///     Shop.Cart+<>c                 <Total>b__4_0         Shop.Cart.Total.{lambda#1}
///     Shop.Cart                     <Total>g__Tax|4_1     Shop.Cart.Total.Tax
///     Program                       <Main>$               Program.<Main>
///     Shop.Pile`1[System.Int64]     Add                   Shop.Pile<long>.Add
///
/// The compiler's numbers for a member are left out, since they change when another is added.
std::string csharp_name(std::string_view type, std::string_view method);

}  // namespace emberline::dotnet
