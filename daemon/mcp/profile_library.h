#pragma once
#include <chrono>
#include <condition_variable>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "daemon/rpc/server.h"
#include "daemon/state/snapshot.h"

namespace emberline::mcp {

struct ServerOptions {
  /// Relative paths start from the first of these. It may be empty.
  std::vector<std::filesystem::path> workspace;
  PathSettings paths;
  Limits limits;
  /// How profiles are read, such as where their binaries are.
  OpenOptions open;
};

/// A load that runs in the background. It may be used on any thread.
class PendingProfile {
 public:
  /// Waits for the profile, or throws what its load threw.
  Snapshot wait(const std::stop_token& stop) const;
  bool has_failed() const;
  void load(const OpenParams& params, const ServerOptions& options, const std::stop_token& stop);

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable_any finished_;
  std::optional<Snapshot> profile_;
  std::exception_ptr failure_;
};

/// The profiles that the tools last asked about, by their paths. Only the event loop may use it.
///
/// A load is not tied to a call. Clients cancel a call that takes long, and the next call then
/// finds the profile loaded.
class ProfileLibrary {
 public:
  ProfileLibrary(Server& server, ServerOptions options)
      : server_(server), options_(std::move(options)) {}

  const ServerOptions& options() const { return options_; }

  /// Starts a load unless these files have been loaded and have not changed since. Only `sources`,
  /// `base` and `series` of the params count, and the inputs are runs unless they are a series.
  /// Throws unless each is a regular file, a folder of them, or a query of Pyroscope.
  std::shared_ptr<const PendingProfile> get(const OpenParams& wanted);

 private:
  struct Entry {
    OpenParams params;
    InputStamps stamps;
    std::shared_ptr<PendingProfile> profile;
    std::chrono::steady_clock::time_point started;
  };

  std::vector<std::string> files_of(std::vector<std::string> inputs) const;

  Server& server_;
  ServerOptions options_;
  /// The most recently used is first.
  std::list<Entry> entries_;
};

}  // namespace emberline::mcp
