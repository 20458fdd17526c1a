#include "daemon/fetch/url.h"

#include <cstdlib>
#include <string>

#include <catch2/catch.hpp>

#include "core/platform/environment.h"
#include "daemon/fetch/fetch.h"
#include "daemon/fetch/proxy.h"
#include "daemon/fetch/system_proxy.h"

// tests/e2e/test_urls.py downloads from real servers.
namespace emberline {
namespace {

using std::string;

string text_of(const std::optional<Url>& url) {
  if (!url) return "none";
  return url->text() +
         (url->has_credentials() ? " as " + url->user() + ":" + url->password() : "") +
         (url->checks_certificate() ? "" : " unchecked");
}

TEST_CASE("URLs are told from paths") {
  for (const char* url :
       {"http://h/x", "HTTPS://h", "https+insecure://h", "host:6060/heap", ":6060", "[::1]:80"}) {
    CHECK(is_url(url));
  }
  for (const char* path :
       {"cpu.pb.gz", "-", "C:/a/b", "C:\\a", "file:///a:1", "a/b:80", "ftp://h/x", "run:x"}) {
    CHECK_FALSE(is_url(path));
  }
}

TEST_CASE("a URL is taken apart, and nothing in it can break a request") {
  const auto [text, expected] = GENERATE(table<string, string>({
      {"Host:6060?gc=1#x", "http://host:6060/?gc=1"},
      {":6060/a", "http://localhost:6060/a"},
      {"https+insecure://u:p%40@[::1]:443/a@b", "https://[::1]/a@b as u:p@ unchecked"},
      {"http://h/a b\r\nX: y", "http://h/a%20b%0D%0AX:%20y"},
      {"http://u:p@s[s]%@h/a?b[0]=100%", "http://h/a?b%5B0%5D=100%25 as u:p@s[s]%"},
      {"http://%41@h/%%2F %", "http://h/%25%2F%20%25 as A:"},
      {"http://h\r\nX/", "none"},
      {"http://h%0D%0AX/", "none"},
      {"http://h:0/", "none"},
      {"http://h:/", "none"},
      {"http://h:65616/", "none"},
      {"http://h:65536/", "none"},
      {"http:///a", "none"},
  }));
  CHECK(text_of(Url::parse(text)) == expected);
}

TEST_CASE("a path can be added") {
  Url url = *Url::parse(GENERATE("h:1?a=b", "h:1/?a=b"));
  url.set_path("/debug/pprof/profile");
  CHECK(url.target() == "/debug/pprof/profile?a=b");
}

TEST_CASE("a parameter is replaced, and the others stay as they were written") {
  Url url = *Url::parse("h:1/p?seconds=1&name=a%26b+c&seconds=2");
  CHECK(url.parameter("seconds") == "1");
  url.set_parameter("seconds", "5");
  CHECK(url.target() == "/p?name=a%26b+c&seconds=5");
  url = *Url::parse("h:1/p?seconds=1");
  url.set_parameter("seconds", "5");
  CHECK(url.target() == "/p?seconds=5");
}

TEST_CASE("a redirect takes credentials and trust only to the same server") {
  const auto [location, expected] = GENERATE(table<string, string>({
      {"../c?x=1", "https://h/c?x=1 as u:p unchecked"},
      {"?x=a b", "https://h/a/b?x=a%20b as u:p unchecked"},
      {"c", "https://h/a/c as u:p unchecked"},
      {"https://h/c", "https://h/c as u:p unchecked"},
      {"https://h:8/c", "https://h:8/c unchecked"},
      {"//other/c", "https://other/c"},
      {"https+insecure://other/c", "https://other/c"},
      {"file:///etc/hosts", "none"},
  }));
  CHECK(text_of(Url::parse("https+insecure://u:p@h/a/b?q=1")->follow(location)) == expected);
}

TEST_CASE("the proxy variables are honoured, but not for this machine") {
  platform::set_variable("HTTP_PROXY", "u:p@proxy:3128");
  platform::set_variable("NO_PROXY", "corp.test, .sub.test,10.1.0.0/16,one.test:81");
  const auto is_proxied = [](const char* text) { return proxy_for(*Url::parse(text)).has_value(); };
  CHECK(text_of(proxy_for(*Url::parse("a.test"))) == "http://proxy:3128/ as u:p");
  for (const char* url : {"notcorp.test", "sub.test", "10.2.0.1", "one.test"})
    CHECK(is_proxied(url));
  for (const char* url : {"localhost", "127.0.0.2", "[::1]", "a.corp.test", "a.sub.test",
                          "10.1.2.3", "one.test:81"}) {
    CHECK_FALSE(is_proxied(url));
  }
  platform::set_variable("HTTP_PROXY", std::nullopt);
  platform::set_variable("NO_PROXY", std::nullopt);
}

TEST_CASE("the proxy in Windows's Internet options is understood") {
  const auto [url, servers, bypass, expected] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"https://a.test", "proxy:80", "", "proxy:80"},
          {"https://a.test", "http=plain:1;HTTPS=secure:2", "", "secure:2"},
          {"http://a.test", "https=secure:2 http=plain:1", "", "plain:1"},
          {"http://a.test", "socks=other:3", "", ""},
          {"http://a.corp.test", "proxy:80", "10.*; *.Corp.test", ""},
          {"http://corp.test", "proxy:80", "*.corp.test", "proxy:80"},
          {"http://10.1.2.3:6060", "proxy:80", "10.*.3", ""},
          {"http://a.test:81", "proxy:80", "a.test:81", ""},
          {"http://buildbox", "proxy:80", "<local>", ""},
          {"http://build.box", "proxy:80", "<local>", "proxy:80"},
      }));
  CAPTURE(url, servers, bypass);
  CHECK(proxy_in_windows_options(*Url::parse(url), {servers, bypass}) == expected);
}

TEST_CASE("the proxy in macOS's network settings is understood") {
  const std::string settings = R"(<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : 169.254/16
  }
  ExcludeSimpleHostnames : 1
  HTTPEnable : 0
  HTTPPort : 8080
  HTTPProxy : plain.test
  HTTPSEnable : 1
  HTTPSPort : 3128
  HTTPSProxy : secure.test
  __SCOPED__ : <dictionary> {
    en0 : <dictionary> {
      HTTPSEnable : 0
    }
  }
})";
  const auto proxy = [&](const char* url) {
    return proxy_in_mac_settings(*Url::parse(url), settings);
  };
  for (const char* url : {"https://a.test", "https://169.255.0.1"})
    CHECK(proxy(url) == "secure.test:3128");
  for (const char* url :
       {"http://a.test", "https://mini.local", "https://169.254.7.7", "https://mini"}) {
    CHECK(proxy(url).empty());
  }
}

}  // namespace
}  // namespace emberline
