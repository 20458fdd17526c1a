#include "daemon/fetch/system_proxy.h"

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/io/input.h"
#include "core/io/lines.h"
#include "core/platform/system.h"
#include "core/tools/tool.h"
#include "daemon/fetch/proxy.h"

namespace emberline {
namespace {

/// Whether `text` fits a pattern in which each `*` stands for any characters.
bool fits_wildcards(std::string_view text, std::string_view pattern) {
  const std::vector<std::string_view> pieces = split(pattern, '*');
  if (pieces.size() <= 1) return text == pattern;
  if (!text.starts_with(pieces.front())) return false;
  text.remove_prefix(pieces.front().size());
  for (const std::string_view piece : std::span(pieces).subspan(1, pieces.size() - 2)) {
    const std::size_t at = text.find(piece);
    if (at == npos) return false;
    text.remove_prefix(at + piece.size());
  }
  return text.ends_with(pieces.back());
}

/// Both systems call a name without a dot, such as `buildbox`, local or simple.
bool is_simple_name(const Url& url) { return url.host().find_first_of(".:") == npos; }

/// Windows separates items by semicolons or by spaces.
std::vector<std::string> windows_list(std::string_view text) {
  std::string list = to_lower(text);
  std::ranges::replace(list, ' ', ';');
  std::vector<std::string> items;
  for (const std::string_view item : split(list, ';')) {
    if (!item.empty()) items.emplace_back(item);
  }
  return items;
}

/// macOS leaves out the zeros of a range, as in `169.254/16`.
std::string with_whole_range(std::string entry) {
  const std::size_t slash = entry.find('/');
  if (slash == npos || entry.find(':') != npos) return entry;
  for (auto dots = std::ranges::count(entry, '.'); dots < 3; ++dots) entry.insert(slash, ".0");
  return entry;
}

std::string read_mac_settings(const std::stop_token& stop) {
  constexpr double kTimeout = 10;
  const Tool scutil{"scutil", "/usr/sbin/scutil", kTimeout};
  Input in(std::make_unique<ToolRun>(scutil, std::vector<std::string>{"--proxy"}, "", stop), stop);
  Lines lines(in);
  std::string settings;
  for (std::string_view line; lines.next(line);) settings.append(line).push_back('\n');
  return settings;
}

}  // namespace

std::string system_proxy_for(const Url& url, const std::stop_token& stop) {
  if (platform::kSystem == platform::System::macos) {
    return proxy_in_mac_settings(url, read_mac_settings(stop));
  }
  return proxy_in_windows_options(url, platform::windows_proxy(url.text()));
}

std::string proxy_in_windows_options(const Url& url, const platform::WindowsProxy& options) {
  for (const std::string& entry : windows_list(options.bypass)) {
    if (entry == "<local>"
            ? is_simple_name(url)
            : fits_wildcards(url.host(), entry) || fits_wildcards(url.authority(true), entry)) {
      return {};
    }
  }
  const std::string prefix = url.uses_tls() ? "https=" : "http=";
  for (const std::string& server : windows_list(options.servers)) {
    if (server.starts_with(prefix)) return server.substr(prefix.size());
    if (server.find('=') == npos) return server;
  }
  return {};
}

std::string proxy_in_mac_settings(const Url& url, std::string_view settings) {
  // A line is `Key : value`, and an item of the one list, the exceptions, has a number for its key.
  // Keys that start with `__` hold the settings of single interfaces, and come last.
  std::map<std::string, std::string> values;
  for (const std::string_view line : split(settings, '\n')) {
    const std::size_t colon = line.find(" : ");
    if (colon == npos) continue;
    const std::string key(trim(line.substr(0, colon)));
    const std::string& value = values[key] = trim(line.substr(colon + 3));
    if (key.starts_with("__")) break;
    if (key.find_first_not_of("0123456789") != npos) continue;
    const std::string entry = with_whole_range(to_lower(value));
    if (fits_wildcards(url.host(), entry) || is_in_range(url.host(), entry)) return {};
  }
  const std::string scheme = url.uses_tls() ? "HTTPS" : "HTTP";
  if (values[scheme + "Enable"] != "1") return {};
  if (values["ExcludeSimpleHostnames"] == "1" && is_simple_name(url)) return {};
  return values[scheme + "Proxy"] + ":" + values[scheme + "Port"];
}

}  // namespace emberline
