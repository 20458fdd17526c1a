#include <optional>

#include <windows.h>
#include <winhttp.h>

#include "core/platform/network.h"
#include "core/platform/win32.h"

namespace emberline::platform {
namespace {

/// Takes over a string that WinHTTP has allocated, which may be null.
std::wstring taken(LPWSTR text) {
  const std::unique_ptr<void, decltype(&GlobalFree)> owner(text, GlobalFree);
  return text == nullptr ? L"" : text;
}

/// Asks a proxy script, which is at `script` or else found on the network. It is absent if there is
/// no script, or if it fails.
std::optional<WindowsProxy> ask_script(const std::string& url, const std::wstring& script) {
  const std::unique_ptr<void, decltype(&WinHttpCloseHandle)> session(
      WinHttpOpen(L"Emberline", WINHTTP_ACCESS_TYPE_NO_PROXY, nullptr, nullptr, 0),
      WinHttpCloseHandle);
  WINHTTP_AUTOPROXY_OPTIONS options{.fAutoLogonIfChallenged = TRUE};
  if (script.empty()) {
    options.dwFlags = WINHTTP_AUTOPROXY_AUTO_DETECT;
    options.dwAutoDetectFlags = WINHTTP_AUTO_DETECT_TYPE_DHCP | WINHTTP_AUTO_DETECT_TYPE_DNS_A;
  } else {
    options.dwFlags = WINHTTP_AUTOPROXY_CONFIG_URL;
    options.lpszAutoConfigUrl = script.c_str();
  }
  WINHTTP_PROXY_INFO found{};
  if (WinHttpGetProxyForUrl(session.get(), win32::widen(url).c_str(), &options, &found) == FALSE) {
    return std::nullopt;
  }
  return WindowsProxy{win32::narrow(taken(found.lpszProxy)),
                      win32::narrow(taken(found.lpszProxyBypass))};
}

}  // namespace

std::vector<std::filesystem::path> certificate_bundles() { return {}; }

WindowsProxy windows_proxy(const std::string& url) {
  WINHTTP_CURRENT_USER_IE_PROXY_CONFIG options{};
  if (WinHttpGetIEProxyConfigForCurrentUser(&options) == FALSE) return {};
  const std::wstring script = taken(options.lpszAutoConfigUrl);
  const WindowsProxy fixed{win32::narrow(taken(options.lpszProxy)),
                           win32::narrow(taken(options.lpszProxyBypass))};
  if (script.empty() && options.fAutoDetect == FALSE) return fixed;
  return ask_script(url, script).value_or(fixed);
}

void* find_in_library(const char* library, const char* function) {
  const HMODULE loaded = LoadLibraryExA(library, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return loaded == nullptr ? nullptr : reinterpret_cast<void*>(GetProcAddress(loaded, function));
}

}  // namespace emberline::platform
