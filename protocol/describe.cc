#include "protocol/describe.h"

#include <algorithm>
#include <cctype>

namespace emberline {

std::string wire_name(std::string_view name) {
  std::string wire;
  bool capital = false;
  for (const char c : name) {
    if (c != '_') wire += capital ? static_cast<char>(std::toupper(c)) : c;
    capital = c == '_';
  }
  return wire;
}

std::string option_name(std::string_view name) {
  std::string option = "--" + std::string(name);
  std::ranges::replace(option, '_', '-');
  return option;
}

}  // namespace emberline
