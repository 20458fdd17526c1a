#include "daemon/pyroscope/client.h"

#include <algorithm>
#include <set>

#include <boost/json/parse.hpp>
#include <fmt/format.h>
#include <querier.pb.h>

#include "core/base/text.h"
#include "core/platform/environment.h"
#include "daemon/fetch/exchange.h"
#include "daemon/fetch/proxy.h"

namespace emberline::pyroscope {
namespace {

/// `prefix` is ours, or that of Pyroscope's own client.
PyroscopeServer server_in_environment(const std::string& prefix) {
  const auto value = [&](const char* name) { return platform::variable((prefix + name).c_str()); };
  return {value("URL"), value("TENANT_ID"), value("USERNAME"), value("PASSWORD"), value("TOKEN")};
}

/// The environment's credentials are only for the environment's server.
PyroscopeServer with_environment(PyroscopeServer given) {
  PyroscopeServer usual = server_in_environment("PYROSCOPE_");
  if (usual.url.empty()) usual = server_in_environment("PROFILECLI_");
  if (given.url.empty()) given.url = usual.url;
  const std::optional<Url> ours = Url::parse(given.url);
  const std::optional<Url> theirs = Url::parse(usual.url);
  if (!ours || !theirs || !ours->is_same_server(*theirs)) return given;
  if (given.tenant.empty()) given.tenant = usual.tenant;
  if (!given.password.empty() || !given.token.empty()) return given;
  return {given.url, given.tenant, usual.user, usual.password, usual.token};
}

HttpRequest request_to(const PyroscopeServer& server) {
  if (server.url.empty())
    throw bad_input(
        "no Pyroscope server is named; set PYROSCOPE_URL, or in VS Code run Emberline: Connect to "
        "Pyroscope…");
  const std::optional<Url> url = Url::parse(server.url);
  if (!url)
    throw bad_input(
        "the address of the Pyroscope server is not a valid URL; check its host and port");
  HttpRequest request{
      .url = *url,
      .headers = {"Content-Type: application/proto", "Accept: */*;allow-utf8-labelnames=true"},
      .accepts_compression = true};
  const auto add_header = [&](const std::string& start, std::string_view value,
                              const std::string& what) {
    value = trim(value);
    if (std::ranges::any_of(value, [](unsigned char c) { return c < ' '; }))
      throw bad_input("the " + what +
                      " for Pyroscope has a line break or another control character");
    if (!value.empty()) request.headers.push_back(start + std::string(value));
  };
  add_header("X-Scope-OrgID: ", server.tenant, "tenant");
  add_header("Authorization: Bearer ", server.token, "token");
  if (server.token.empty() && !server.password.empty())
    request.url.set_credentials(server.user, server.password);
  return request;
}

/// The server explains an error in JSON. A proxy before it may say anything, or nothing.
std::string explanation_in(HttpReply& reply) {
  constexpr std::size_t kLongestBody = 4096;
  constexpr std::size_t kLongestQuote = 300;
  const std::string body = read_start(reply, kLongestBody);
  boost::json::error_code ignored;
  const boost::json::value parsed = boost::json::parse(body, ignored);
  const boost::json::value* const message = parsed.find_pointer("/message", ignored);
  const std::string_view text = message != nullptr && message->is_string()
                                    ? std::string_view(message->get_string())
                                : reply.content_type().starts_with("text/plain") ? trim(body)
                                                                                 : "";
  return printable(repair_utf8(text.substr(0, kLongestQuote)));
}

std::string why_refused(HttpReply& reply, const HttpRequest& request) {
  const auto has_header = [&](std::string_view name) {
    return std::ranges::any_of(request.headers,
                               [&](const std::string& line) { return line.starts_with(name); });
  };
  const std::string said = explanation_in(reply);
  const std::string detail = " (" + (said.empty() ? reply.status_line() : said) + ")";
  const std::string login = has_header("Authorization")     ? "the token"
                            : request.url.has_credentials() ? "the user name and password"
                                                            : "";
  switch (reply.status()) {
    case 400:
      return (said.find("max_query_length") != npos
                  ? "the server refused the range as too long; choose a shorter one"
                  : "the server refused the query") +
             detail;
    case 401:
      // These may quote what was sent, so their text is not shown.
      if (said.find("org id") != npos && !has_header("X-Scope-OrgID"))
        return "the server has several tenants, and needs to be told which one";
      return login.empty() ? "the server needs a token, a user name and password, or a tenant"
                           : "the server did not accept " + login;
    case 403:
      return login.empty() ? "the server lets nobody read profiles without logging in"
                           : "the server does not allow reading profiles with " + login;
    case 404:
    case 405:
      return "no Pyroscope server answers at this address" + detail;
    case 429:
    case 504:
      return "the query is too much for the server now; choose a shorter range, or try again" +
             detail;
    default:
      // A redirect is not followed, since it is usually to a page for logging in.
      if (reply.status() / 100 == 3)
        return "the server redirects elsewhere; check its address, and the credentials";
      return "the server failed" + detail;
  }
}

template <class Request>
std::string encoded(Request request, const Query& query) {
  request.set_start(query.start.time_since_epoch().count());
  request.set_end(query.end.time_since_epoch().count());
  return request.SerializeAsString();
}

template <class Message>
Message decoded(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes))
    throw bad_input("the server's reply is not that of Pyroscope");
  return message;
}

}  // namespace

Time now() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

Client::Client(const PyroscopeServer& server, double timeout, FetchProgress progress,
               std::stop_token stop)
    : base_(request_to(with_environment(server))),
      timeout_(timeout > 0 ? timeout : 65),
      progress_(std::move(progress)),
      stop_(std::move(stop)) {}

std::string Client::call(std::string_view method, std::string body) const try {
  constexpr std::size_t kLargestReply = std::size_t{256} << 20;
  HttpRequest request = base_;
  request.url = base_.url.below("querier.v1.QuerierService/" + std::string(method));
  request.body = std::move(body);
  if (progress_) progress_("waiting for " + request.url.authority(), 0);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(timeout_);
  HttpReply reply(request, proxy_for(request.url, stop_), [&](bool /*is_sent*/) {
    throw_if_stopped(stop_);
    if (std::chrono::steady_clock::now() < deadline) return;
    throw bad_input(
        fmt::format("there was no whole reply after {} s; choose a shorter range, or raise "
                    "--timeout or the setting emberline.downloadTimeout",
                    timeout_));
  });
  if (reply.status() != 200) throw bad_input(why_refused(reply, request));
  if (reply.content_type().starts_with("text/"))
    throw bad_input(
        "it is a web page, and no Pyroscope server; through Grafana, the address ends like "
        "/api/datasources/proxy/uid/UID");
  std::string bytes;
  std::string chunk(std::size_t{64} << 10, '\0');
  while (const std::size_t count = reply.read(chunk)) {
    bytes.append(chunk, 0, count);
    if (bytes.size() > kLargestReply)
      throw Error(ErrorKind::over_limit,
                  "the reply is larger than 256 MiB; choose a shorter range");
  }
  return bytes;
} catch (const Error& error) {
  if (error.kind() == ErrorKind::cancelled) throw;
  // A proxy may take a token as a parameter.
  const std::string address = base_.url.text();
  throw Error(error.kind(),
              "Pyroscope at " + address.substr(0, address.find('?')) + ": " + error.what());
}

std::vector<std::string> Client::labels(const Query& query,
                                        const std::optional<std::string>& name) const {
  const bool has_whole_type = std::ranges::count(query.type, ':') == 4;
  const std::string selector = query.selector(has_whole_type ? equals(kTypeLabel, query.type) : "");
  querier::LabelNamesRequest names;
  querier::LabelValuesRequest values;
  if (selector != "{}") {
    names.add_matchers(selector);
    values.add_matchers(selector);
  }
  values.set_name(name.value_or(""));
  const auto reply = decoded<querier::Names>(name ? call("LabelValues", encoded(values, query))
                                                  : call("LabelNames", encoded(names, query)));
  std::set<std::string> sorted;
  for (const std::string& item : reply.names()) sorted.insert(repair_utf8(item));
  return {sorted.begin(), sorted.end()};
}

std::vector<Client::Labels> Client::series(const Query& query,
                                           const std::vector<std::string_view>& names) const {
  querier::SeriesRequest request;
  request.add_matchers(query.selector());
  for (const std::string_view name : names) request.add_label_names(std::string(name));
  const auto reply = decoded<querier::SeriesReply>(call("Series", encoded(request, query)));
  std::vector<Labels> all;
  for (const auto& series : reply.series()) {
    Labels& labels = all.emplace_back();
    for (const auto& label : series.labels()) labels[label.name()] = repair_utf8(label.value());
  }
  return all;
}

std::string Client::merged_profile(const Query& query, const std::string& type) const {
  querier::SelectMergeProfileRequest request;
  request.set_profile_type(type);
  request.set_selector(query.selector());
  return call("SelectMergeProfile", encoded(request, query));
}

}  // namespace emberline::pyroscope
