#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace emberline::platform {

/// The files in which the system may keep its trusted certificates, the most likely first. There
/// are none on Windows and macOS, where libcurl asks the system itself.
std::vector<std::filesystem::path> certificate_bundles();

/// The proxy of Windows's Internet options, in that dialog's own notation.
struct WindowsProxy {
  /// `proxy:80` for all schemes, or a list such as `http=proxy:80;https=proxy:443`.
  std::string servers;
  /// The hosts that are reached directly, such as `*.corp.test;10.*;<local>`.
  std::string bypass;
};
/// Runs the network's proxy script for `url`, if one is configured, and so may take some seconds.
/// The result is empty if there is no proxy, and on other systems.
WindowsProxy windows_proxy(const std::string& url);

/// Returns a function of a shared library, which stays loaded, or null if either is missing.
void* find_in_library(const char* library, const char* function);

}  // namespace emberline::platform
