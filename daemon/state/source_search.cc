#include "daemon/state/source_search.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/history/words.h"
#include "core/io/text_file.h"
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

/// Whether the files that were found are the profile's own, and not just files of the same names,
/// such as another program's `main.go`. They must spell most of their functions' names.
bool belongs_to(const Symbols& symbols, const SourceFiles& files) {
  if (files.own_files().empty()) {
    return std::ranges::any_of(files.resolutions(),
                               [](const auto& entry) { return !entry.second.candidates.empty(); });
  }
  std::map<StringId, std::set<std::string>> words;
  for (const Function& function : symbols.functions) {
    if (files.resolution(function.file).own)
      words[function.file].insert(SpelledName(symbols.strings[function.name]).word);
  }
  int balance = 0;
  for (auto& [path, of_file] : words) {
    const std::string text = read_source(files.local_file(path)).value_or("");
    of_file.erase("");
    for (const std::string& word : of_file) balance += find_word(text, word) < text.size() ? 1 : -1;
  }
  return balance >= 0;
}

}  // namespace

std::unique_ptr<const RecordedCode> find_profile_sources(RecordedCode::Request request,
                                                         const std::stop_token& walking) {
  const Symbols& symbols = request.profile->symbols;
  const auto search = [&](const std::vector<fs::path>& folders) {
    return find_sources(symbols, folders, request.paths, walking);
  };
  SourceFiles files;
  try {
    files = search(request.folders);
    const fs::path beside = real_path(request.binaries.inputs.front()).parent_path();
    const bool searched = std::ranges::any_of(request.folders, [&](const fs::path& folder) {
      return is_within(beside, real_path(folder));
    });
    if (!searched && !is_crowded(beside) && !belongs_to(symbols, files)) {
      SourceFiles others = search({beside});
      // Otherwise the workspace may still have them, under other names.
      if (request.folders.empty() || belongs_to(symbols, others) ||
          (files.own_files().empty() && !others.own_files().empty())) {
        files = std::move(others);
        request.folders = {beside};
      }
    }
  } catch (const std::exception& error) {
    if (!walking.stop_requested()) {
      log::warn(std::string("the search for source files failed: ") + error.what());
    }
  }
  return std::make_unique<const RecordedCode>(std::move(request), std::move(files));
}

std::optional<std::stop_source> SourceSearch::start_attempt() {
  const std::scoped_lock lock(mutex_);
  if (code_) return std::nullopt;
  if (attempt_) attempt_->request_stop();
  return attempt_.emplace();
}

bool SourceSearch::finish(std::unique_ptr<const RecordedCode> code,
                          const std::optional<std::stop_source>& attempt) {
  const std::scoped_lock lock(mutex_);
  if (attempt != attempt_) return false;
  code_ = std::move(code);
  finished_.notify_all();
  return true;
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
