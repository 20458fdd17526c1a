#pragma once
#include <stop_token>
#include <string>
#include <string_view>

#include "core/platform/network.h"
#include "daemon/fetch/url.h"

// The proxy in the settings of Windows or macOS. Each function returns `host:port`, or an empty
// string for a direct connection.
namespace emberline {

std::string system_proxy_for(const Url& url, const std::stop_token& stop);

std::string proxy_in_windows_options(const Url& url, const platform::WindowsProxy& options);
/// `settings` is what macOS's `scutil --proxy` prints.
std::string proxy_in_mac_settings(const Url& url, std::string_view settings);

}  // namespace emberline
