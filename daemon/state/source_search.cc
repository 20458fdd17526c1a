#include "daemon/state/source_search.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/locate/file_search.h"
#include "core/platform/environment.h"
#include "daemon/rpc/log.h"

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

std::unique_ptr<const RecordedCode> find_profile_sources(RecordedCode::Request request) {
  const auto search = [&](const std::vector<fs::path>& folders) {
    return find_sources(request.profile->symbols, folders, request.paths, request.closed);
  };
  SourceFiles files;
  try {
    files = search(request.folders);
    const fs::path beside = real_path(request.binaries.inputs.front()).parent_path();
    const bool related = std::ranges::any_of(files.resolutions(), [](const auto& entry) {
      return entry.second.own || !entry.second.candidates.empty();
    });
    const bool searched = std::ranges::any_of(request.folders, [&](const fs::path& folder) {
      return is_within(beside, real_path(folder));
    });
    if (!related && !searched && !is_crowded(beside)) {
      SourceFiles others = search({beside});
      // Otherwise the workspace may still have them, under other names.
      if (!others.own_files().empty() || request.folders.empty()) {
        files = std::move(others);
        request.folders = {beside};
      }
    }
  } catch (const std::exception& error) {
    if (!request.closed.stop_requested()) {
      log::warn(std::string("the search for source files failed: ") + error.what());
    }
  }
  return std::make_unique<const RecordedCode>(std::move(request), std::move(files));
}

void SourceSearch::finish(std::unique_ptr<const RecordedCode> code) {
  const std::scoped_lock lock(mutex_);
  code_ = std::move(code);
  finished_.notify_all();
}

const RecordedCode& SourceSearch::wait(const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  if (!finished_.wait(lock, stop, [&] { return code_ != nullptr; })) throw_if_stopped(stop);
  return *code_;
}

const RecordedCode* SourceSearch::result() const {
  const std::scoped_lock lock(mutex_);
  return code_.get();
}

}  // namespace emberline
