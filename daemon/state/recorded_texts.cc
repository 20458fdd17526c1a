#include "daemon/state/recorded_texts.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/io/text_file.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Clocks and file systems do not agree more closely than this.
constexpr std::chrono::seconds kSlack{2};
/// Past this, the other files are read when they are first shown.
constexpr std::size_t kCapturedBytes = std::size_t{128} << 20;

}  // namespace

SharedText read_shared_text(const fs::path& file) {
  auto text = read_source(file);
  return text ? std::make_shared<const std::string>(std::move(*text)) : nullptr;
}

RecordedTexts::RecordedTexts(const OpenProfile& profile) : written_(Time::min()) {
  for (const fs::path& file : profile.inputs.request.sources) {
    if (const auto stamp = stamp_of(file)) written_ = std::max(written_, stamp->modified);
  }
  if (written_ == Time::min()) written_ = std::chrono::system_clock::now();
  recorded_ = written_;
  // With several inputs the metadata has the time of the earliest, which says little of the rest.
  const std::int64_t time = profile.analyzer.profile().metadata.time_nanos;
  if (time > 0 && profile.inputs.request.sources.size() == 1 &&
      profile.inputs.request.base.empty()) {
    recorded_ = std::min(written_, Time(std::chrono::nanoseconds(time)));
  }
}

RecordedTexts::Recorded RecordedTexts::of(const fs::path& file) {
  const std::scoped_lock lock(mutex_);
  Recorded& recorded = files_[file];
  if (recorded.text) return recorded;
  recorded.text = read_shared_text(file);
  if (const auto stamp = stamp_of(file)) {
    // A checkout or an archive gives the file and the profile the same late time, which says
    // nothing.
    const bool came_together = std::chrono::abs(stamp->modified - written_) <= kSlack;
    recorded.newer_than_profile = stamp->modified > recorded_ + kSlack && !came_together;
  }
  return recorded;
}

void RecordedTexts::capture(const SourceFiles& files, const std::stop_token& stop) {
  std::size_t bytes = 0;
  for (const StringId recorded : files.own_files()) {
    throw_if_stopped(stop);
    const SharedText text = of(files.local_file(recorded)).text;
    bytes += text ? text->size() : 0;
    if (bytes > kCapturedBytes) return;
  }
}

}  // namespace emberline
