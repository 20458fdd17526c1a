#include "daemon/operations/open.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <future>
#include <mutex>
#include <set>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/io/uri.h"
#include "core/load/series.h"
#include "core/locate/file_search.h"
#include "core/readers/apple/apple.h"
#include "daemon/fetch/downloads.h"
#include "daemon/fetch/fetch.h"
#include "daemon/operations/previews.h"
#include "daemon/operations/symbol_fetcher.h"
#include "daemon/pyroscope/download.h"
#include "daemon/pyroscope/query.h"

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

/// Fetches one URL at intervals. If the server stops answering, as when its leak has killed it, the
/// snapshots so far are used.
std::vector<std::filesystem::path> download_series(const OpenParams& params,
                                                   const OpenProgress& report,
                                                   std::vector<Warning>& warnings,
                                                   const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  constexpr std::uint32_t kMostSnapshots = 50;
  constexpr double kLongestInterval = 86'400;
  if (params.snapshots < kFewestSnapshots || params.snapshots > kMostSnapshots)
    throw bad_field("snapshots", "a series from a URL needs from 3 to 50 snapshots");
  if (!(params.interval > 0) || params.interval > kLongestInterval)
    throw bad_field("interval", "the interval must be above 0 seconds, and at most a day");
  if (params.seconds != 0)
    throw bad_field("seconds",
                    "a snapshot is of one moment; `interval` says how far apart they are");
  const auto started = Clock::now();
  const auto elapsed = [&] {
    return std::chrono::duration<double>(Clock::now() - started).count();
  };
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any pause;
  std::vector<std::filesystem::path> files;
  for (std::uint32_t i = 0; i < params.snapshots; ++i) {
    for (double left = 0; (left = i * params.interval - elapsed()) > 0;) {
      report(fmt::format("snapshot {} of {} in {:.0f} s", i + 1, params.snapshots, std::ceil(left)),
             elapsed() / ((params.snapshots - 1) * params.interval));
      pause.wait_for(lock, stop, std::chrono::duration<double>(std::min(left, 0.5)),
                     [] { return false; });
      throw_if_stopped(stop);
    }
    try {
      files.push_back(download(params.sources.front(), {.timeout = params.timeout}, {}, stop));
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::cancelled || i < kFewestSnapshots) throw;
      warnings.push_back({Warning::Kind::note,
                          fmt::format("the series ends after {} snapshots: {}", i, error.what())});
      break;
    }
  }
  return files;
}

}  // namespace

bool is_remote(std::string_view input) { return is_url(input) || pyroscope::is_query(input); }

InputStamps stamps_of(const LoadRequest& request) {
  InputStamps stamps;
  for (const std::filesystem::path& file : request.inputs()) stamps.push_back(stamp_of(file));
  return stamps;
}

std::vector<std::string> runs_in(const std::vector<std::string>& inputs) {
  std::vector<std::string> runs;
  for (const std::string& input : inputs) {
    if (is_instruments_bundle(uri_to_path(input))) {
      runs.push_back(input);
      continue;
    }
    std::error_code no_folder;
    const std::filesystem::directory_iterator folder(uri_to_path(input), no_folder);
    std::set<std::string> files;
    for (const std::filesystem::directory_entry& entry : folder) {
      if (is_file(entry) && !entry.path().filename().string().starts_with('.'))
        files.insert(entry.path().string());
    }
    if (no_folder) files.insert(input);
    if (files.empty()) throw bad_input(input + ": the folder holds no runs");
    runs.insert(runs.end(), files.begin(), files.end());
  }
  return runs;
}

LoadedInputs load_inputs(LoadRequest request, const std::stop_token& stop) {
  InputStamps stamps = stamps_of(request);
  Loaded loaded = load(request, stop);
  // The callbacks belong to the caller, which a later load must not call.
  request.progress = nullptr;
  request.before_symbolizing = nullptr;
  return {std::move(loaded), std::move(request), std::move(stamps)};
}

LoadedInputs open_inputs(const OpenParams& params, const Limits& limits,
                         const std::vector<std::filesystem::path>& folders,
                         const PathSettings& paths, const OpenProgress& progress,
                         const std::stop_token& stop, const ShowPartial& show_partial) {
  const FetchOptions fetching{params.seconds, params.timeout};
  fetching.check();
  if (params.series && std::ranges::any_of(params.sources, pyroscope::is_query))
    throw bad_input(
        "Pyroscope adds up the snapshots of a range, so it cannot give a series; compare two "
        "ranges instead");
  // Pruning afterwards could remove the very downloads that this request needs.
  if (std::ranges::any_of(params.sources, is_remote) ||
      std::ranges::any_of(params.base, is_remote)) {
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
    for (const std::string& input : params.as_runs ? runs_in(inputs) : inputs) {
      const bool remote = is_remote(input);
      side.push_back(
          std::async(remote ? std::launch::async : std::launch::deferred, [&, input, remote] {
            if (!remote) return uri_to_path(input);
            std::filesystem::path kept =
                is_url(input)
                    ? download(input, fetching, report, stop)
                    : pyroscope::download(input, {params.pyroscope, params.timeout, report, stop});
            const std::scoped_lock lock(mutex);
            downloads.push_back(kept);
            return kept;
          }));
    }
    return side;
  };
  const bool repeats_url = params.series && params.base.empty() && params.sources.size() == 1 &&
                           is_url(params.sources.front());
  std::vector<Warning> warnings;
  if (repeats_url) downloads = download_series(params, report, warnings, stop);
  std::vector<Pending> sources = repeats_url ? std::vector<Pending>() : start(params.sources);
  std::vector<Pending> base = start(params.base);

  LoadRequest request{.sources = repeats_url ? downloads : collect(std::move(sources), warnings),
                      .base = collect(std::move(base), warnings),
                      .options = params,
                      .limits = limits,
                      .folders = folders,
                      .paths = paths};
  Previews previews(request, show_partial);
  request.progress = [&](double share) {
    previews.set_share(share);
    report("reading", share);
  };
  SymbolFetcher symbols(report, stop);
  const bool fetches = params.awaits_symbols && params.symbolize && symbols.has_servers();
  if (fetches)
    request.before_symbolizing = std::bind_front(&SymbolFetcher::fetch_binaries, &symbols);
  LoadedInputs opened = load_inputs(std::move(request), stop);
  if (fetches) {
    symbols.fetch_sources(*opened.profile, folders, paths);
    for (const std::string& problem : symbols.problems())
      warnings.push_back({Warning::Kind::note, problem});
  }
  opened.downloads = downloads;
  opened.versions = params;
  opened.warnings.insert(opened.warnings.begin(), warnings.begin(), warnings.end());
  return opened;
}

}  // namespace emberline
