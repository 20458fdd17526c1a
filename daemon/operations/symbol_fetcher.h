#pragma once
#include <filesystem>
#include <vector>

#include "core/locate/path_settings.h"
#include "core/model/profile.h"
#include "core/native/options.h"
#include "daemon/fetch/debuginfod.h"

namespace emberline {

/// Decides what a profile lacks, and fetches that from debuginfod, the costliest first. The
/// searches for binaries and for source files look in its cache.
class SymbolFetcher {
 public:
  SymbolFetcher(FetchProgress progress, const std::stop_token& stop)
      : client_(std::move(progress), stop), stop_(stop) {}

  bool has_servers() const { return client_.has_servers(); }

  /// Both return how many new files they have fetched.
  std::uint32_t fetch_binaries(const Profile& profile, const BinarySearch& search);
  std::uint32_t fetch_sources(const Profile& profile,
                              const std::vector<std::filesystem::path>& folders,
                              const PathSettings& paths);

  std::vector<std::string> problems() const;

 private:
  debuginfod::Client client_;
  std::stop_token stop_;
  std::vector<std::string> left_out_;
};

}  // namespace emberline
