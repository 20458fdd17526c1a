#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace emberline {

/// An HTTP address. Its parts hold no white space or control characters, so they are safe to send.
struct Url {
  bool tls = false;
  /// False for `https+insecure://`.
  bool check_certificate = true;
  /// `user:password`, decoded; empty if there is none.
  std::string credentials;
  /// An IPv6 address has no brackets here.
  std::string host;
  int port = 80;
  std::string path = "/";
  /// Without its `?`.
  std::string query;

  /// With no scheme it is `http`. Nothing if it is malformed or of another scheme.
  static std::optional<Url> parse(std::string_view text);
  /// Where a redirect leads. Credentials and `https+insecure` stay with their own server.
  std::optional<Url> follow(std::string_view location) const;

  /// `host:port`, less a port that is the default unless `always_port`.
  std::string authority(bool always_port = false) const;
  std::string target() const { return query.empty() ? path : path + "?" + query; }
  /// Without the credentials.
  std::string text() const { return (tls ? "https://" : "http://") + authority() + target(); }

  std::optional<std::string> parameter(std::string_view name) const;
  void set_parameter(std::string_view name, std::string_view value);
};

/// The proxy that `https_proxy` or `http_proxy` names, unless `no_proxy` excepts the host or it is
/// this machine.
std::optional<Url> proxy_for(const Url& url);

}  // namespace emberline
