#include "daemon/state/source_search.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/platform/environment.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Whether a folder holds all sorts of things, so that a file there of the right name means little.
bool is_crowded(const fs::path& folder) {
  std::error_code ignored;
  return folder.filename() == "Downloads" || folder == "/tmp" ||
         is_within(fs::temp_directory_path(ignored), folder) ||
         is_within(platform::home_folder(), folder);
}

}  // namespace

SourceFiles find_profile_sources(const OpenProfile& profile, const std::vector<fs::path>& folders,
                                 const PathSettings& settings, const std::stop_token& stop) {
  const Symbols& symbols = profile.analyzer.profile().symbols;
  SourceFiles files = find_sources(symbols, folders, settings, stop);
  const fs::path beside = real_path(profile.inputs.request.sources.front()).parent_path();
  const bool related = std::ranges::any_of(files.resolutions(), [](const auto& entry) {
    return entry.second.own || !entry.second.candidates.empty();
  });
  const bool searched = std::ranges::any_of(
      folders, [&](const fs::path& folder) { return is_within(beside, real_path(folder)); });
  if (related || searched || is_crowded(beside)) return files;
  return find_sources(symbols, {beside}, settings, stop);
}

void SourceSearch::finish(SourceFiles files) {
  const std::scoped_lock lock(mutex_);
  files_ = std::move(files);
  finished_.notify_all();
}

const SourceFiles& SourceSearch::wait(const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  if (!finished_.wait(lock, stop, [&] { return files_.has_value(); })) throw_if_stopped(stop);
  return *files_;
}

const SourceFiles* SourceSearch::result() const {
  const std::scoped_lock lock(mutex_);
  return files_ ? &*files_ : nullptr;
}

}  // namespace emberline
