#include "daemon/operations/open.h"

#include <algorithm>
#include <future>
#include <mutex>

#include "core/base/error.h"
#include "core/io/uri.h"
#include "daemon/fetch/downloads.h"
#include "daemon/fetch/fetch.h"

namespace emberline {
namespace {

using Pending = std::future<std::filesystem::path>;

/// Waits for the inputs of one side of a comparison. As with a file that cannot be read, a download
/// that fails is left out with a warning, as long as another input of that side is there.
std::vector<std::filesystem::path> collect(std::vector<Pending> side,
                                           std::vector<Warning>& warnings) {
  std::vector<std::filesystem::path> paths;
  std::exception_ptr failure;
  for (Pending& input : side) {
    try {
      paths.push_back(input.get());
    } catch (const Error& error) {
      if (!failure) failure = std::current_exception();
      warnings.push_back(left_out(error));
    }
  }
  if (paths.empty() && failure) std::rethrow_exception(failure);
  return paths;
}

}  // namespace

InputStamps stamps_of(const LoadRequest& request) {
  InputStamps stamps;
  for (const std::filesystem::path& file : request.inputs()) stamps.push_back(stamp_of(file));
  return stamps;
}

LoadedInputs load_inputs(LoadRequest request, const std::stop_token& stop) {
  InputStamps stamps = stamps_of(request);
  Loaded loaded = load(request, stop);
  // The callback belongs to the caller, which a later load must not report to.
  request.progress = nullptr;
  return {std::move(loaded), std::move(request), std::move(stamps)};
}

LoadedInputs open_inputs(const OpenParams& params, const Limits& limits,
                         const std::vector<std::filesystem::path>& folders,
                         const PathSettings& paths, const OpenProgress& progress,
                         const std::stop_token& stop) {
  const FetchOptions fetching{params.seconds, params.timeout};
  fetching.check();
  // Pruning afterwards could remove the very downloads that this request needs.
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
        std::filesystem::path kept = download(input, fetching, report, stop);
        const std::scoped_lock lock(mutex);
        downloads.push_back(kept);
        return kept;
      }));
    }
    return side;
  };
  std::vector<Pending> sources = start(params.sources);
  std::vector<Pending> base = start(params.base);

  std::vector<Warning> warnings;
  LoadedInputs opened = load_inputs({.sources = collect(std::move(sources), warnings),
                                     .base = collect(std::move(base), warnings),
                                     .options = params,
                                     .limits = limits,
                                     .progress = [&](double share) { report("reading", share); },
                                     .folders = folders,
                                     .paths = paths},
                                    stop);
  opened.downloads = downloads;
  opened.versions = params;
  opened.warnings.insert(opened.warnings.begin(), warnings.begin(), warnings.end());
  return opened;
}

}  // namespace emberline
