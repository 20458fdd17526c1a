#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

/// Overwrites each comment and docstring in `text` with spaces, and keeps its line ends. The ending
/// of `path` tells the language; an unknown one is taken to be like C. The result says for each
/// line, counted from 0, whether it starts inside a string literal.
std::vector<bool> blank_out_comments(std::string& text, std::string_view path);

/// The ending of a file's name in lower case, without the dot.
std::string extension_of(std::string_view path);
bool is_javascript(std::string_view path);
/// Whether the file is in a language that runs only after it has been compiled to JavaScript.
bool compiles_to_javascript(std::string_view path);

}  // namespace emberline
