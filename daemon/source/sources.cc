#include "daemon/source/sources.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/source/text_file.h"

namespace emberline {
namespace {

namespace fs = std::filesystem;

/// Clocks and file systems do not agree more closely than this.
constexpr std::chrono::seconds kSlack{2};
/// Past this, the other files get their baselines when they are first shown.
constexpr std::size_t kCapturedBytes = std::size_t{128} << 20;

Text read_text(const fs::path& file) {
  auto text = read_source(file);
  return text ? std::make_shared<const std::string>(std::move(*text)) : nullptr;
}

}  // namespace

Baselines::Baselines(const OpenProfile& profile) : written_(Time::min()) {
  for (const fs::path& file : profile.request.sources) {
    if (const auto stamp = stamp_of(file)) written_ = std::max(written_, stamp->modified);
  }
  if (written_ == Time::min()) written_ = std::chrono::system_clock::now();
  recorded_ = written_;
  // Of several inputs, the metadata has the time of the earliest.
  const std::int64_t time = profile.analyzer.profile().metadata.time_nanos;
  if (time > 0 && profile.request.sources.size() == 1 && profile.request.base.empty()) {
    recorded_ = std::min(written_, Time(std::chrono::nanoseconds(time)));
  }
}

Baselines::Baseline Baselines::of(const fs::path& file) {
  const std::scoped_lock lock(mutex_);
  Baseline& baseline = files_[file];
  if (baseline.text) return baseline;
  baseline.text = read_text(file);
  if (const auto stamp = stamp_of(file)) {
    // A checkout or an archive that holds both gives them the same late time, which says nothing.
    const bool came_together = std::chrono::abs(stamp->modified - written_) <= kSlack;
    baseline.newer_than_profile = stamp->modified > recorded_ + kSlack && !came_together;
  }
  return baseline;
}

void Baselines::capture(const SourceFiles& files, const std::stop_token& stop) {
  std::size_t bytes = 0;
  for (const StringId recorded : files.own_files()) {
    throw_if_stopped(stop);
    const Text text = of(files.local_file(recorded)).text;
    bytes += text ? text->size() : 0;
    if (bytes > kCapturedBytes) return;
  }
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

LineView Sources::line_view(const View& view, const Selection& context, const std::stop_token& stop,
                            bool align_runs) const {
  return {views.analyze(view, stop), context, files(stop), align_runs};
}

std::optional<TrackedFile> Sources::track(const fs::path& file, const std::stop_token& stop) const {
  const fs::path real = real_path(file);
  std::vector<StringId> recorded = files(stop).recorded_paths(real);
  if (recorded.empty()) return std::nullopt;
  const Baselines::Baseline baseline = baselines->of(real);
  const auto open = documents.find(real);
  const Text text = open == documents.end() ? read_text(real) : open->second.text;
  if (!baseline.text || !text) return std::nullopt;
  // A library's time is that of its installation.
  const bool newer = baseline.newer_than_profile && files(stop).resolution(recorded.front()).own;
  return TrackedFile{std::move(recorded), text, LineMap(*baseline.text, *text),
                     open == documents.end() ? std::nullopt : std::optional(open->second.version),
                     newer};
}

std::optional<LocalLine> Sources::locate(const SourceLine& recorded,
                                         const std::stop_token& stop) const {
  const Resolution& resolution = files(stop).resolution(recorded.file);
  if (resolution.file.empty()) return std::nullopt;
  if (const auto file = track(resolution.file, stop)) {
    return LocalLine{resolution.shown, file->moves.nearest(recorded.line)};
  }
  // It is too large to follow, or it has gone.
  if (!is_file(resolution.file)) return std::nullopt;
  return LocalLine{resolution.shown, recorded.line};
}

}  // namespace emberline
