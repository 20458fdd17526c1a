#include "core/platform/environment.h"
#include "core/platform/win32.h"

namespace emberline::platform {

std::string variable(const char* name) {
  const std::wstring key = win32::widen(name);
  std::wstring value(GetEnvironmentVariableW(key.c_str(), nullptr, 0), L'\0');
  value.resize(
      GetEnvironmentVariableW(key.c_str(), value.data(), static_cast<DWORD>(value.size())));
  return win32::narrow(value);
}

void set_variable(const char* name, const std::optional<std::string>& value) {
  SetEnvironmentVariableW(win32::widen(name).c_str(),
                          value ? win32::widen(*value).c_str() : nullptr);
}

Variables all_variables() {
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> block(GetEnvironmentStringsW(),
                                                                           FreeEnvironmentStringsW);
  Variables all;
  for (std::wstring_view entry = block.get(); !entry.empty();
       entry = entry.data() + entry.size() + 1) {
    // Each drive's current folder is kept under a name such as `=C:`.
    const std::size_t sign = entry.find(L'=', 1);
    if (sign == std::wstring_view::npos) continue;
    std::wstring name(entry.substr(0, sign));
    CharUpperW(name.data());
    all.emplace_back(win32::narrow(name), win32::narrow(entry.substr(sign + 1)));
  }
  return all;
}

}  // namespace emberline::platform
