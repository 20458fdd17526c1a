#pragma once
#include <string>
#include <string_view>

// Turns the JVM's spellings of classes and methods into Java's.
namespace emberline {

/// Returns `java.util.Map` for `java/util/Map`, and `int[]` for `[I`. A hidden class, such as a
/// lambda's, loses the address in its name, which differs from run to run.
std::string java_class_name(std::string_view name);

/// Returns `(int, String)` for the method descriptor `(ILjava/lang/String;)V`. This goes into a
/// function's name to tell overloads apart.
std::string java_parameters(std::string_view descriptor);

/// Returns `shop/Cart.kt` for the class `shop.Basket` and the bare file name `Cart.kt`. Without a
/// name that is like a file's, such as `Native Method`, the path is guessed from the class.
std::string java_file_path(std::string_view class_name, std::string_view file_name);

}  // namespace emberline
