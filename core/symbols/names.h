#pragma once
#include <string>
#include <string_view>
#include <vector>

// Takes function names apart. Profiles rarely say which language a name is in, so these functions
// are heuristics over the spellings of C++, Rust, Go, Java, .NET, Python, JavaScript and Julia.
namespace emberline {

/// Returns ever shorter forms of a function's name, for labels that have too little room. For
/// `ns::Tree<int>::insert(int)` they are `ns::Tree<int>::insert`, `ns::Tree::insert`,
/// `Tree::insert` and `insert`. The result excludes `name` itself, so it is empty if nothing can be
/// removed.
std::vector<std::string> short_names(std::string_view name);

/// Returns a demangled name without its return type, template arguments, parameters and qualifiers.
std::string without_signature(std::string_view name);

/// Returns the package, namespace or module of a function. It is taken from the function's name if
/// possible, else from its file's path, else from its binary's name. For scripting languages the
/// name is not used. The result is empty if none of them tells.
std::string package_of(std::string_view name, std::string_view file, std::string_view binary);

/// Returns `kGcFrame` if `name` is part of a well-known runtime's garbage collector,
/// `kDispatchFrame` if it does such a runtime's dynamic dispatch, and otherwise 0.
unsigned runtime_flags(std::string_view name);

}  // namespace emberline
