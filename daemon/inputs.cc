#include "daemon/inputs.h"

#include <algorithm>
#include <future>
#include <mutex>

#include "core/base/error.h"
#include "core/source/uri.h"
#include "daemon/fetch/downloads.h"
#include "daemon/fetch/fetch.h"

namespace emberline {
namespace {

using Pending = std::future<std::filesystem::path>;

/// As with files, a download that fails is left out as long as another input on its side is there.
std::vector<std::filesystem::path> collect(std::vector<Pending> side,
                                           std::vector<std::string>& warnings) {
  std::vector<std::filesystem::path> paths;
  std::exception_ptr failure;
  for (Pending& input : side) {
    try {
      paths.push_back(input.get());
    } catch (const Error& error) {
      if (!failure) failure = std::current_exception();
      warnings.push_back(std::string("left out ") + error.what());
    }
  }
  if (paths.empty() && failure) std::rethrow_exception(failure);
  return paths;
}

}  // namespace

OpenedInputs open_inputs(const OpenParams& params, const Limits& limits,
                         const std::vector<std::filesystem::path>& folders,
                         const OpenProgress& progress, const std::stop_token& stop) {
  if (params.seconds < 0) throw bad_field("seconds", "it cannot be negative");
  if (params.timeout < 0) throw bad_field("timeout", "it cannot be negative");
  // Not afterwards, which could remove what this very request needs.
  if (std::ranges::any_of(params.sources, is_url) || std::ranges::any_of(params.base, is_url)) {
    prune_downloads(download_folder());
  }
  std::mutex mutex;
  std::vector<std::filesystem::path> downloads;
  const auto report = [&](const std::string& message, double share) {
    const std::scoped_lock lock(mutex);
    if (progress) progress(message, share);
  };
  const auto start = [&](const std::vector<std::string>& inputs) {
    std::vector<Pending> side;
    for (const std::string& input : inputs) {
      const bool remote = is_url(input);
      side.push_back(std::async(remote ? std::launch::async : std::launch::deferred, [&, remote] {
        if (!remote) return uri_to_path(input);
        std::filesystem::path kept =
            download(input, {params.seconds, params.timeout}, report, stop);
        const std::scoped_lock lock(mutex);
        downloads.push_back(kept);
        return kept;
      }));
    }
    return side;
  };
  std::vector<Pending> sources = start(params.sources);
  std::vector<Pending> base = start(params.base);

  std::vector<std::string> warnings;
  OpenedInputs opened{{.sources = collect(std::move(sources), warnings),
                       .base = collect(std::move(base), warnings),
                       .options = params,
                       .limits = limits,
                       .folders = folders}};
  opened.downloads = downloads;
  LoadRequest request = opened.request;
  request.progress = [&](double share) { report("reading", share); };
  opened.loaded = load(request, stop);
  opened.loaded.warnings.insert(opened.loaded.warnings.begin(), warnings.begin(), warnings.end());
  return opened;
}

}  // namespace emberline
