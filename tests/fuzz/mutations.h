#pragma once
#include <random>
#include <string>

// Changes that keep an input's syntax whole, which libFuzzer's own seldom do.
namespace emberline::fuzz {

/// Makes a number extreme, or copies or removes a record. `text` is not empty.
void mutate_text(std::string& text, std::minstd_rand& random);

/// The same for a field of protobuf, with the lengths around it put right.
void mutate_protobuf(std::string& message, std::minstd_rand& random);

}  // namespace emberline::fuzz
