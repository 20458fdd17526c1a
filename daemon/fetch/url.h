#pragma once
#include <optional>
#include <string>
#include <string_view>

#include <boost/url/url.hpp>

namespace emberline {

/// An `http` or `https` address. Its authority and target hold no white space or control
/// characters, so they are safe to put in a request.
class Url {
 public:
  /// Reads an address as people type it for pprof: the scheme may be left out or be
  /// `https+insecure`, `:6060` is on this machine, and nothing needs to be escaped. The result is
  /// absent if the address is malformed or has another scheme.
  static std::optional<Url> parse(std::string_view text);
  /// Where a redirect leads. Credentials and `https+insecure` stay with their own server.
  std::optional<Url> follow(std::string_view location) const;

  bool is_same_server(const Url& other) const {
    return authority(true) == other.authority(true) && uses_tls() == other.uses_tls();
  }
  /// The address with `/` and `more` added to its path.
  Url below(std::string_view more) const;

  bool uses_tls() const { return url_.scheme() == "https"; }
  bool checks_certificate() const { return checks_certificate_; }
  bool has_credentials() const { return url_.has_userinfo(); }
  /// These two are decoded.
  std::string user() const { return url_.user(); }
  std::string password() const { return url_.password(); }
  void set_credentials(std::string_view user, std::string_view password) {
    url_.set_user(user).set_password(password);
  }
  /// An IPv6 address has no brackets here.
  std::string host() const { return url_.host_address(); }
  int port() const;
  /// `host:port`. The scheme's default port is left out, unless `always_port` is set.
  std::string authority(bool always_port = false) const;

  std::string path() const { return url_.encoded_path().empty() ? "/" : url_.path(); }
  void set_path(std::string_view path) { url_.set_path(path); }
  std::optional<std::string> parameter(std::string_view name) const;
  void set_parameter(std::string_view name, std::string_view value);
  /// The path and the query, as a request line has them.
  std::string target() const;

  /// The whole address without its credentials, for messages.
  std::string text() const;

 private:
  static std::optional<Url> checked(boost::urls::url url);

  boost::urls::url url_;
  bool checks_certificate_ = true;
};

}  // namespace emberline
