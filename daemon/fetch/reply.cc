#include "daemon/fetch/reply.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/locate/file_search.h"
#include "core/platform/environment.h"
#include "core/platform/network.h"
#include "core/platform/system.h"
#include "daemon/fetch/curl_library.h"

namespace emberline {

/// One transfer of libcurl's. It goes through the multi interface, because a plain transfer gives
/// no chance to cancel for up to a second.
class HttpReply::Transfer {
 public:
  Transfer(const HttpRequest& request, const std::optional<Url>& proxy, Tick tick)
      : first_hop_(proxy.value_or(request.url)), tick_(std::move(tick)) {
    const Url& url = request.url;
    if (!multi_ || !easy_) throw std::bad_alloc();
    set(CURLOPT_URL, url.text().c_str());
    set(CURLOPT_USERAGENT, "Emberline");
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    if (url.has_credentials()) {
      set(CURLOPT_USERNAME, url.user().c_str());
      set(CURLOPT_PASSWORD, url.password().c_str());
    }
    for (const std::string& header : request.headers)
      headers_.reset(curl_.slist_append(headers_.release(), header.c_str()));
    set(CURLOPT_HTTPHEADER, headers_.get());
    if (request.body) {
      set(CURLOPT_POSTFIELDSIZE, static_cast<long>(request.body->size()));
      set(CURLOPT_COPYPOSTFIELDS, request.body->c_str());
    }
    if (request.accepts_compression) set(CURLOPT_ACCEPT_ENCODING, "");
    use_proxy(proxy);
    check_certificates(url.checks_certificate());
    set(CURLOPT_NOSIGNAL, 1L);
    // Otherwise cancelling waits for the look-up of the host's name.
    set(CURLOPT_QUICK_EXIT, 1L);
    set(CURLOPT_ERRORBUFFER, detail_.data());
    set(CURLOPT_HEADERFUNCTION, on_header);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, on_body);
    set(CURLOPT_WRITEDATA, this);
    curl_.multi_add_handle(multi_.get(), easy_.get());
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() { curl_.multi_remove_handle(multi_.get(), easy_.get()); }

  /// Whether the headers of the reply itself have arrived, and not just those of one before it.
  bool has_headers() const {
    constexpr long kProxyWantsLogin = 407;
    const long status = get<long>(CURLINFO_RESPONSE_CODE);
    return has_body() || (is_after_headers_ && status / 100 > 1 && status != kProxyWantsLogin);
  }
  bool has_body() const { return !unread.empty(); }

  /// Runs until `is_ready` or the reply has ended. What came before a failure is given out first.
  void wait_until(bool (Transfer::*is_ready)() const) {
    constexpr int kTickMilliseconds = 100;
    const auto must_wait = [&] { return !(this->*is_ready)() && !result_; };
    while (must_wait()) {
      tick_(get<long>(CURLINFO_REQUEST_SIZE) > 0);
      int count = 0;
      if (curl_.multi_perform(multi_.get(), &count) != CURLM_OK) result_ = CURLE_FAILED_INIT;
      if (const CURLMsg* end = curl_.multi_info_read(multi_.get(), &count))
        result_ = end->data.result;
      if (must_wait()) {
        curl_.multi_poll(multi_.get(), nullptr, 0, kTickMilliseconds, nullptr);
      }
    }
    if (!(this->*is_ready)() && result_ != CURLE_OK) throw bad_input(why_failed());
  }

  template <class Value>
  Value get(CURLINFO fact) const {
    Value value{};
    curl_.easy_getinfo(easy_.get(), fact, &value);
    return value;
  }

  std::string status_line;
  std::string content_type;
  std::string location;
  std::string unread;

 private:
  /// An older libcurl refuses the options that it lacks, and none of those is essential.
  template <class Value>
  void set(CURLoption option, Value value) {
    curl_.easy_setopt(easy_.get(), option, value);
  }

  void use_proxy(const std::optional<Url>& proxy) {
    // The choice has been made, so libcurl must not read the environment again.
    set(CURLOPT_PROXY, proxy ? proxy->authority(true).c_str() : "");
    set(CURLOPT_NOPROXY, "");
    if (proxy && proxy->has_credentials()) {
      set(CURLOPT_PROXYUSERNAME, proxy->user().c_str());
      set(CURLOPT_PROXYPASSWORD, proxy->password().c_str());
    } else if (proxy && platform::kIsWindows) {
      // An empty name stands for the user who is logged in.
      set(CURLOPT_PROXYUSERPWD, ":");
      set(CURLOPT_PROXYAUTH, CURLAUTH_NEGOTIATE | CURLAUTH_NTLM);
    }
  }

  void check_certificates(bool is_wanted) {
    set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
    set(CURLOPT_SSL_VERIFYPEER, is_wanted ? 1L : 0L);
    set(CURLOPT_SSL_VERIFYHOST, is_wanted ? 2L : 0L);
    // As in a browser, a company's authority need not publish a list of revoked certificates.
    set(CURLOPT_SSL_OPTIONS, long{CURLSSLOPT_REVOKE_BEST_EFFORT});
    const std::string folder = platform::variable("SSL_CERT_DIR");
    std::string file = platform::variable("SSL_CERT_FILE");
    // The bundle that libcurl was built for is that of one distribution.
    const std::vector<std::filesystem::path> bundles = platform::certificate_bundles();
    const auto bundle = std::ranges::find_if(bundles, is_file);
    if (file.empty() && bundle != bundles.end()) file = bundle->string();
    if (!file.empty()) set(CURLOPT_CAINFO, file.c_str());
    if (!folder.empty()) set(CURLOPT_CAPATH, folder.c_str());
  }

  std::string why_failed() const {
    // Newer versions have this code for a header that is too long.
    constexpr int kTooLarge = 100;
    if (get<long>(CURLINFO_HTTP_CONNECTCODE) / 100 > 2) return "the proxy replied " + status_line;
    const std::string detail =
        printable(detail_[0] != '\0' ? detail_.data() : curl_.easy_strerror(*result_));
    switch (static_cast<int>(*result_)) {
      case CURLE_COULDNT_RESOLVE_HOST:
      case CURLE_COULDNT_RESOLVE_PROXY:
        return "cannot find the host " + first_hop_.host();
      case CURLE_COULDNT_CONNECT:
        return fmt::format(
            "cannot connect to {} on port {}: {}", first_hop_.host(), first_hop_.port(),
            std::system_category().message(static_cast<int>(get<long>(CURLINFO_OS_ERRNO))));
      case CURLE_PEER_FAILED_VERIFICATION:
        return "the server's certificate is not trusted (" + detail +
               "). Name a file that trusts it in SSL_CERT_FILE, or use https+insecure://";
      case CURLE_SSL_CONNECT_ERROR:
        return "the TLS handshake failed (" + detail + "). Is it a plain http:// server?";
      case CURLE_GOT_NOTHING:
        return "the server closed the connection without a reply";
      case CURLE_PARTIAL_FILE:
        return "the server closed the connection in the middle of its reply";
      case CURLE_WRITE_ERROR:
        return "the reply is not valid HTTP (its Content-Length is not a usable number)";
      case CURLE_WEIRD_SERVER_REPLY:
      case CURLE_UNSUPPORTED_PROTOCOL:
      case CURLE_OUT_OF_MEMORY:
      case kTooLarge:
        return "the reply is not valid HTTP (" + detail + ")";
      default:
        return "the download failed: " + detail;
    }
  }

  /// Is given each line of the headers, also those of a proxy's reply and of a 1xx reply.
  static std::size_t on_header(char* bytes, std::size_t /*one*/, std::size_t size, void* self) {
    constexpr std::size_t kLongestStatus = 80;
    Transfer& transfer = *static_cast<Transfer*>(self);
    const std::string_view line = trim({bytes, size});
    const std::string name = to_lower(line.substr(0, line.find_first_of(":/")));
    const std::string_view value = trim(line.substr(line.find(name == "http" ? ' ' : ':') + 1));
    transfer.is_after_headers_ = line.empty();
    if (name == "content-type") transfer.content_type = to_lower(value);
    // libcurl takes a length that it cannot parse for none, and would then miss a cut reply.
    if (name == "content-length" && !parse_integer<std::int64_t>(value)) return 0;
    if (name == "location") transfer.location = value;
    if (name == "http") {
      transfer.status_line = printable(value.substr(0, kLongestStatus));
      transfer.content_type = transfer.location = "";
    }
    return size;
  }

  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t size, void* self) {
    static_cast<Transfer*>(self)->unread.append(bytes, size);
    return size;
  }

  const CurlLibrary& curl_ = curl_library();
  std::array<char, CURL_ERROR_SIZE> detail_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr,
                                                                       curl_.slist_free_all};
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_.multi_init(),
                                                               curl_.multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_.easy_init(), curl_.easy_cleanup};
  /// The proxy, or else the server.
  Url first_hop_;
  Tick tick_;
  bool is_after_headers_ = false;
  /// Set once the transfer has ended.
  std::optional<CURLcode> result_;
};

HttpReply::HttpReply(const HttpRequest& request, const std::optional<Url>& proxy, Tick tick)
    : transfer_(std::make_unique<Transfer>(request, proxy, std::move(tick))) {
  transfer_->wait_until(&Transfer::has_headers);
}

HttpReply::~HttpReply() = default;

unsigned HttpReply::status() const {
  return static_cast<unsigned>(transfer_->get<long>(CURLINFO_RESPONSE_CODE));
}

std::string HttpReply::status_line() const { return transfer_->status_line; }
const std::string& HttpReply::content_type() const { return transfer_->content_type; }
const std::string& HttpReply::location() const { return transfer_->location; }

std::optional<std::uint64_t> HttpReply::length() const {
  const auto length = transfer_->get<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
  return length < 0 ? std::nullopt : std::optional<std::uint64_t>(length);
}

std::size_t HttpReply::read(std::span<char> into) {
  transfer_->wait_until(&Transfer::has_body);
  const std::size_t count = transfer_->unread.copy(into.data(), into.size());
  transfer_->unread.erase(0, count);
  return count;
}

}  // namespace emberline
