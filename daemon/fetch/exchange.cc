#include "daemon/fetch/exchange.h"

#include <algorithm>

#include "core/base/text.h"
#include "daemon/fetch/proxy.h"

namespace emberline {

std::unique_ptr<HttpReply> follow_redirects(HttpRequest& request, const HttpReply::Tick& tick,
                                            const std::stop_token& stop) {
  constexpr int kMostRedirects = 10;
  Url& url = request.url;
  for (int redirects = 0;; ++redirects) {
    auto reply = std::make_unique<HttpReply>(request, proxy_for(url, stop), tick);
    const std::string& location = reply->location();
    if (reply->status() / 100 != 3 || location.empty()) return reply;
    if (redirects == kMostRedirects) throw bad_input("the server keeps redirecting");
    const std::optional<Url> next = url.follow(location);
    if (!next) throw bad_input("it redirects to the unusable address " + quoted_excerpt(location));
    if (url.uses_tls() && !next->uses_tls())
      throw bad_input("it redirects to " + next->text() + ", which is not encrypted");
    if (!url.is_same_server(*next)) request.headers.clear();
    url = *next;
  }
}

std::string read_start(HttpReply& reply, std::size_t size) {
  std::string text(size, '\0');
  std::size_t filled = 0;
  try {
    for (std::size_t count = 1; count > 0 && filled < size; filled += count) {
      count = reply.read(std::span(text).subspan(filled));
    }
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::cancelled) throw;
  }
  text.resize(filled);
  return text;
}

Error refusal(HttpReply& reply) {
  constexpr std::size_t kLongestQuote = 500;
  std::string message = "the server replied " + reply.status_line();
  const std::string& type = reply.content_type();
  if (type.empty() || type.starts_with("text/plain") || type.find("json") != std::string::npos) {
    std::string text(trim(read_start(reply, kLongestQuote)));
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
    if (!text.empty()) message += ": " + printable(text);
  }
  return bad_input(message);
}

}  // namespace emberline
