#include "daemon/fetch/fetch.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/io/pending_file.h"
#include "core/model/units.h"
#include "daemon/fetch/downloads.h"
#include "daemon/fetch/exchange.h"
#include "daemon/fetch/url.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::uint64_t kLargestReply = std::uint64_t{4} << 30;
/// Go's server profiles the CPU for this long unless it is told otherwise.
constexpr double kGoCpuSeconds = 30;

/// One download, from the first request through any redirects to the file that is kept.
class Download {
 public:
  Download(Url url, const FetchOptions& options, const FetchProgress& progress,
           std::stop_token stop)
      : request_{std::move(url)}, progress_(progress), stop_(std::move(stop)) {
    if (url_.path() == "/") url_.set_path("/debug/pprof/profile");
    if (options.seconds > 0) {
      url_.set_parameter("seconds", fmt::format("{:.0f}", std::ceil(options.seconds)));
    }
    const auto asked = parse_integer<std::uint32_t>(url_.parameter("seconds").value_or(""));
    duration_ = asked.value_or(0);
    timeout_ = options.timeout > 0 ? options.timeout : (duration_ > 0 ? 1.5 * duration_ : 60) + 5;
    if (duration_ == 0 && url_.path().ends_with("/debug/pprof/profile")) duration_ = kGoCpuSeconds;
  }

  /// The address that was asked last. A redirect changes it.
  const Url& url() const { return url_; }

  fs::path run() {
    // The folder is made first, so that the server does not record a profile that cannot be kept.
    const fs::path folder = download_folder();
    const auto reply = follow_redirects(request_, [this](bool is_sent) { tick(is_sent); }, stop_);
    if (reply->status() != 200) throw refusal(*reply);
    return keep(*reply, folder);
  }

 private:
  enum class Stage { connecting, waiting, receiving };

  fs::path keep(HttpReply& reply, const fs::path& folder) {
    length_ = reply.length().value_or(0);
    check_size(length_);
    std::string chunk(std::size_t{64} << 10, '\0');
    std::optional<PendingFile> file;
    fs::path path;
    while (const std::size_t count = reply.read(chunk)) {
      const std::string_view bytes(chunk.data(), count);
      stage_ = Stage::receiving;
      check_size(received_ += count);
      if (!file) {
        if (reply.content_type().starts_with("text/html") && trim(bytes).starts_with('<')) {
          throw bad_input("it is a web page; a profile's address ends like /debug/pprof/heap");
        }
        path = download_path(folder, url_.host() + "-" + std::string(base_name(url_.path())),
                             bytes.starts_with("\x1f\x8b"));
        file.emplace(path);
      }
      file->write(bytes);
    }
    if (!file) throw bad_input("the server's reply is empty");
    file->commit();
    return mark_as_download(path);
  }

  static void check_size(std::uint64_t bytes) {
    if (bytes <= kLargestReply) return;
    throw Error(ErrorKind::over_limit, "the reply is larger than " + size_text(kLargestReply));
  }

  static std::string size_text(std::uint64_t bytes) {
    return format_value(static_cast<double>(bytes), "bytes");
  }

  /// Is called all through a download. It throws to cancel or time out, and reports progress.
  void tick(bool is_sent) {
    if (stage_ != Stage::receiving) stage_ = is_sent ? Stage::waiting : Stage::connecting;
    throw_if_stopped(stop_);
    const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
    if (elapsed > timeout_) {
      const char* const lacking = stage_ == Stage::connecting ? "there was no connection"
                                  : stage_ == Stage::waiting  ? "there was no reply"
                                                              : "the reply was not complete";
      throw bad_input(fmt::format(
          "{} after {} s; --timeout or the setting emberline.downloadTimeout gives it longer",
          lacking, timeout_));
    }
    constexpr double kReportEvery = 0.25;
    if (!progress_ || elapsed < next_report_) return;
    next_report_ = elapsed + kReportEvery;
    if (stage_ == Stage::connecting) {
      progress_("connecting to " + url_.authority(), 0);
    } else if (stage_ == Stage::receiving) {
      progress_("downloaded " + size_text(received_),
                length_ == 0 ? 0 : static_cast<double>(received_) / static_cast<double>(length_));
    } else if (elapsed < duration_) {
      progress_(fmt::format("profiling, {} of {} s", std::floor(elapsed), duration_),
                elapsed / duration_);
    } else {
      progress_("waiting for " + url_.authority(), duration_ > 0 ? 1 : 0);
    }
  }

  HttpRequest request_;
  Url& url_ = request_.url;
  const FetchProgress& progress_;
  std::stop_token stop_;
  Clock::time_point start_ = Clock::now();
  /// How long the server profiles for. This and the next two are in seconds.
  double duration_ = 0;
  double timeout_ = 0;
  double next_report_ = 0;
  Stage stage_ = Stage::connecting;
  std::uint64_t received_ = 0;
  /// The size that the server announced, or 0 if it did not.
  std::uint64_t length_ = 0;
};

}  // namespace

void FetchOptions::check() const {
  for (const auto& [field, value] : {std::pair{"seconds", seconds}, {"timeout", timeout}}) {
    const bool in_range = value >= 0 && value <= 1e9;
    if (!in_range) throw bad_field(field, "a duration must be from 0 to a billion seconds");
  }
}

fs::path download(const std::string& url, const FetchOptions& options,
                  const FetchProgress& progress, const std::stop_token& stop) {
  std::optional<Url> parsed = Url::parse(url);
  if (!parsed) {
    const std::string_view without_password = std::string_view(url).substr(url.rfind('@') + 1);
    throw Error(ErrorKind::bad_argument,
                quoted_excerpt(without_password) + " is not a valid URL; check its host and port");
  }
  Download job(std::move(*parsed), options, progress, stop);
  try {
    return job.run();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::cancelled) throw;
    throw Error(error.kind(), job.url().text() + ": " + error.what());
  }
}

}  // namespace emberline
