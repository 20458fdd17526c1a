#include <cstdlib>

#include "core/platform/environment.h"

// macOS's headers do not declare it.
extern "C" char** environ;  // NOLINT(readability-redundant-declaration)

namespace emberline::platform {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void set_variable(const char* name, const std::optional<std::string>& value) {
  value ? setenv(name, value->c_str(), 1) : unsetenv(name);
}

Variables all_variables() {
  Variables all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t sign = text.find('=');
    if (sign != std::string_view::npos)
      all.emplace_back(text.substr(0, sign), text.substr(sign + 1));
  }
  return all;
}

}  // namespace emberline::platform
