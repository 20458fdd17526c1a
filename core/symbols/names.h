#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

/// Ever shorter forms of a function's name, each shorter than `name`; the last is its own name
/// with no module, path, arguments, templates or namespaces.
std::vector<std::string> short_names(std::string_view name);

/// A demangled name without its return type, template arguments, parameters and qualifiers.
std::string without_signature(std::string_view name);

/// The package, namespace or module that a function belongs to: by its name, else by its file,
/// else by its binary. Empty if nothing tells.
std::string package_of(std::string_view name, std::string_view file, std::string_view binary);

/// `kGcFrame` and `kDispatchFrame` for the functions of well-known runtimes that do that work.
unsigned runtime_flags(std::string_view name);

}  // namespace emberline
