#pragma once
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

namespace emberline {

/// Whether `text` is `http://…`, `https://…`, `https+insecure://…` or `host:port[/path]`. As in
/// pprof, the name of a file that exists is not a URL.
bool is_url(std::string_view text);

struct FetchOptions {
  /// How long the server should profile, rounded up to whole seconds. 0 leaves the URL as it is.
  double seconds = 0;
  /// The limit for the whole download, in seconds. With 0 it is 1.5 times the profile's duration
  /// plus 5, or 65 if no duration is given.
  double timeout = 0;

  /// Throws if a value is out of range.
  void check() const;
};

/// Is told a few times a second what is going on, such as "profiling, 12 of 30 s", and how far that
/// has come, from 0 to 1. It is called on the thread that downloads.
using FetchProgress = std::function<void(const std::string& message, double share)>;

/// Downloads a profile into a new file, which is kept, and returns its path. It blocks, and follows
/// redirects. An error names the URL without its password, and quotes the server's own text.
std::filesystem::path download(const std::string& url, const FetchOptions& options,
                               const FetchProgress& progress = {},
                               const std::stop_token& stop = {});

}  // namespace emberline
