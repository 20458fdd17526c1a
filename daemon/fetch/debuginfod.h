#pragma once
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/warnings.h"
#include "daemon/fetch/fetch.h"
#include "daemon/fetch/reply.h"

namespace emberline::debuginfod {

/// Downloads into the cache from the servers in `DEBUGINFOD_URLS`, which it asks in turn. A server
/// that fails is not asked again. Its calls block, and throw only when they are stopped.
class Client {
 public:
  Client(FetchProgress progress, std::stop_token stop);

  bool has_servers() const { return !servers_.empty(); }

  /// Both return whether there is a new file in the cache. `kind` is `executable` or `debuginfo`,
  /// and `label` is what progress reports call the file.
  bool fetch_binary(const std::string& build_id, const std::string& kind, const std::string& label);
  bool fetch_source(const std::string& build_id, const std::string& path, const std::string& label);

  /// Sentences about what went wrong. It is no problem that a server lacks a file.
  std::vector<std::string> problems() const { return texts_of(problems_.list()); }

 private:
  enum class Outcome { fetched, missing, failed };
  struct Wish {
    /// The request's path after `buildid/`.
    std::string item;
    std::filesystem::path target;
    std::string label;
    /// If this is set, the file must be a binary with this id.
    std::string build_id;
  };

  Outcome fetch(const Wish& wish);
  Outcome fetch_from(const Url& server, const Wish& wish);

  FetchProgress progress_;
  std::stop_token stop_;
  std::vector<Url> servers_;
  std::vector<std::string> headers_;
  Warnings problems_;
  bool has_lost_server_ = false;
};

}  // namespace emberline::debuginfod
