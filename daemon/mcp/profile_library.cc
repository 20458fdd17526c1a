#include "daemon/mcp/profile_library.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/io/uri.h"
#include "core/locate/file_search.h"
#include "daemon/fetch/fetch.h"
#include "daemon/operations/source_code.h"
#include "daemon/pyroscope/query.h"
#include "daemon/rpc/log.h"

namespace emberline::mcp {

Snapshot PendingProfile::wait(const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  if (!finished_.wait(lock, stop, [&] { return profile_ || failure_; })) throw_if_stopped(stop);
  if (failure_) std::rethrow_exception(failure_);
  return profile_.value();
}

bool PendingProfile::has_failed() const {
  const std::scoped_lock lock(mutex_);
  return failure_ != nullptr;
}

void PendingProfile::load(const OpenParams& params, const ServerOptions& options,
                          const std::stop_token& stop) {
  try {
    LoadedInputs inputs =
        open_inputs(params, options.limits, options.workspace, options.paths, {}, stop);
    log::info("read " + params.sources.front());
    RecordedCode::Request request = source_request(inputs, options.workspace, options.paths);
    request.closed = stop;
    const auto search = std::make_shared<SourceSearch>();
    search->finish(find_profile_sources(std::move(request), stop));
    // An agent edits the code next, and its costs must then follow their lines.
    search->result()->keep_own_texts();
    Opened opened;
    opened.warnings = texts_of(inputs.warnings);
    const auto revision = std::make_shared<const OpenProfile>(std::move(opened), std::move(inputs),
                                                              std::make_shared<Cache>());
    const std::scoped_lock lock(mutex_);
    profile_ = {revision, search, std::make_shared<const Documents>()};
  } catch (const std::exception&) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
  }
  finished_.notify_all();
}

std::vector<std::string> ProfileLibrary::files_of(std::vector<std::string> inputs) const {
  const std::filesystem::path start =
      options_.workspace.empty() ? std::filesystem::current_path() : options_.workspace.front();
  for (std::string& input : inputs) {
    if (pyroscope::is_query(input)) continue;
    if (is_url(input)) throw bad_input("the tools read only files, so save this URL first");
    input = (start / uri_to_path(input)).lexically_normal().string();
  }
  inputs = runs_in(inputs);
  for (const std::string& input : inputs) {
    // A device or a pipe could be the protocol's own input, or never end.
    if (!pyroscope::is_query(input) && !is_file(input)) throw bad_input(input + " is not a file");
  }
  return inputs;
}

std::shared_ptr<const PendingProfile> ProfileLibrary::get(const OpenParams& wanted) {
  constexpr std::size_t kMostKept = 6;
  // An agent's calls in a row should see the same figures, but `now` must not stay the same for
  // ever.
  const auto now = std::chrono::steady_clock::now();
  std::erase_if(entries_, [&](const Entry& entry) {
    const bool has_query = std::ranges::count(entry.stamps, std::optional<FileStamp>()) > 0;
    return has_query && now - entry.started > std::chrono::minutes(5);
  });
  OpenParams params{options_.open, files_of(wanted.sources)};
  params.base = files_of(wanted.base);
  params.series = wanted.series && params.sources.size() > 1;
  params.as_runs = !wanted.series;
  params.awaits_symbols = true;
  InputStamps stamps;
  for (const auto* side : {&params.sources, &params.base}) {
    for (const std::string& file : *side) stamps.push_back(stamp_of(file));
  }
  const auto is_single = params.sources.size() == 1 && params.base.empty();
  const auto known = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.params.sources == params.sources && entry.params.base == params.base &&
           (is_single || entry.params.series == params.series);
  });
  if (known != entries_.end() && known->stamps == stamps && !known->profile->has_failed()) {
    entries_.splice(entries_.begin(), entries_, known);
    return known->profile;
  }
  if (known != entries_.end()) entries_.erase(known);
  if (entries_.size() == kMostKept) entries_.pop_back();
  const auto profile = std::make_shared<PendingProfile>();
  entries_.push_front({params, std::move(stamps), profile, now});
  server_.spawn(std::bind_front(&PendingProfile::load, profile, params, options_));
  return profile;
}

}  // namespace emberline::mcp
