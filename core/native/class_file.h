#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace emberline::native {

/// The debug information of a JVM class file (chapter 4 of the JVM specification).
struct ClassFile {
  /// Maps each line of a method to the Kotlin inline function whose code is on that line. The name
  /// is empty for the method's own code, and if the class has no table of local variables.
  using Lines = std::map<std::int32_t, std::string>;

  /// The class's name with slashes, such as `pantry/PantryKt`.
  std::string name;
  /// The base name of its source file. Empty if the compiler left it out.
  std::string source_file;
  /// The text of its `SourceDebugExtension`; see `Smap`.
  std::string debug_extension;
  /// By the method's name. Overloads share an entry.
  std::map<std::string, Lines, std::less<>> methods;
};

/// Returns nothing if `bytes` are not a whole class file.
std::optional<ClassFile> parse_class_file(std::string_view bytes);

}  // namespace emberline::native
