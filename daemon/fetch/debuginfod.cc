#include "daemon/fetch/debuginfod.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/io/pending_file.h"
#include "core/io/text_file.h"
#include "core/locate/debuginfod_cache.h"
#include "core/model/units.h"
#include "core/native/object_file.h"
#include "core/platform/environment.h"
#include "daemon/fetch/exchange.h"

namespace emberline::debuginfod {
namespace {

namespace fs = std::filesystem;

/// Such as `DEBUGINFOD_TIMEOUT`. As with other clients, 0 or less means no limit.
double limit_in(const char* variable, double usual) {
  const std::optional<std::int64_t> given = parse_integer(trim(platform::variable(variable)));
  return !given ? usual : *given > 0 ? static_cast<double>(*given) : HUGE_VAL;
}

/// Whether the cache has the file, or records a miss that still stands.
bool is_settled(const fs::path& file) {
  constexpr std::uint32_t kUsualSeconds = 600;
  const std::optional<FileStamp> stamp = stamp_of(file);
  if (!stamp || stamp->size > 0) return stamp.has_value();
  const auto seconds =
      parse_integer<std::uint32_t>(trim(read_source(cache_root() / "cache_miss_s").value_or("")));
  return std::chrono::system_clock::now() - stamp->modified <
         std::chrono::seconds(seconds.value_or(kUsualSeconds));
}

/// The cache shows what the user has worked on, so it is the user's alone.
void make_folder_for(const fs::path& file) {
  std::error_code error;
  if (fs::create_directories(cache_root(), error))
    fs::permissions(cache_root(), fs::perms::owner_all, error);
  if (fs::create_directories(file.parent_path(), error))
    fs::permissions(file.parent_path(), fs::perms::owner_all, error);
  if (error)
    throw bad_input("cannot make the folder " + file.parent_path().string() + ": " +
                    error.message());
}

bool has_build_id(const fs::path& file, const std::string& build_id) {
  return std::ranges::count(native::read_objects(file), build_id, &native::ObjectFile::build_id) >
         0;
}

}  // namespace

Client::Client(FetchProgress progress, std::stop_token stop)
    : progress_(std::move(progress)), stop_(std::move(stop)) {
  const std::string list = platform::variable("DEBUGINFOD_URLS");
  for (const std::string_view word : split(list, ' ')) {
    // The list may also have folders, and Fedora's rules for signatures.
    const std::optional<Url> url =
        word.empty() || word.starts_with("file:") || word.starts_with("ima:") ? std::nullopt
                                                                              : Url::parse(word);
    if (url && !cache_root().empty()) servers_.push_back(*url);
  }
  if (servers_.empty()) return;
  const std::string headers =
      read_source(platform::variable("DEBUGINFOD_HEADERS_FILE")).value_or("");
  for (const std::string_view line : split_lines(headers)) {
    if (line.find(':') != npos) headers_.emplace_back(trim(line));
  }
}

bool Client::fetch_binary(const std::string& build_id, const std::string& kind,
                          const std::string& label) {
  const fs::path folder = build_folder(build_id);
  if (folder.empty() || is_settled(folder / kind)) return false;
  const Outcome outcome = fetch({build_id + "/" + kind, folder / kind, label, build_id});
  try {
    if (outcome == Outcome::missing) {
      make_folder_for(folder / kind);
      PendingFile(folder / kind).commit(PendingFile::Sync::no);
    }
  } catch (const Error& error) {
    problems_.note(std::string("debuginfod's cache cannot be used: ") + error.what());
  }
  return outcome == Outcome::fetched;
}

bool Client::fetch_source(const std::string& build_id, const std::string& path,
                          const std::string& label) {
  const fs::path target = source_file(build_id, path);
  if (target.empty() || stamp_of(target)) return false;
  // With `..` in it, the request could lead to another page of the server.
  const std::string plain = fs::path(path).lexically_normal().generic_string();
  return fetch({build_id + "/source" + plain, target, label}) == Outcome::fetched;
}

Client::Outcome Client::fetch(const Wish& wish) {
  bool has_failed = false;
  for (auto server = servers_.begin(); server != servers_.end();) {
    try {
      const Outcome outcome = fetch_from(*server, wish);
      if (outcome == Outcome::fetched) return outcome;
      has_failed |= outcome == Outcome::failed;
      ++server;
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::cancelled) throw;
      problems_.note("debuginfod at " + server->text() + ": " + error.what());
      server = servers_.erase(server);
      has_lost_server_ = true;
    }
  }
  return has_failed || has_lost_server_ ? Outcome::failed : Outcome::missing;
}

Client::Outcome Client::fetch_from(const Url& server, const Wish& wish) {
  using Clock = std::chrono::steady_clock;
  const double patience = limit_in("DEBUGINFOD_TIMEOUT", 90);
  const double most_seconds = limit_in("DEBUGINFOD_MAXTIME", HUGE_VAL);
  const double most_bytes =
      wish.build_id.empty() ? kLargestSource : limit_in("DEBUGINFOD_MAXSIZE", HUGE_VAL);
  const Clock::time_point started = Clock::now();
  Clock::time_point last_heard = started;
  const auto since = [](Clock::time_point then) {
    return std::chrono::duration<double>(Clock::now() - then).count();
  };
  double received = 0;
  double length = 0;
  const auto tick = [&](bool /*is_sent*/) {
    throw_if_stopped(stop_);
    if (since(last_heard) > patience)
      throw bad_input(
          fmt::format("it sent nothing for {} s; DEBUGINFOD_TIMEOUT gives it longer", patience));
    if (since(started) > most_seconds)
      throw bad_input("a download took longer than DEBUGINFOD_MAXTIME allows");
    if (progress_)
      progress_("fetching " + wish.label, length == 0 ? 0 : std::min(1.0, received / length));
  };
  const auto refuse = [&](const std::string& why) {
    problems_.note(
        fmt::format("debuginfod at {}: the file for {} {}", server.text(), wish.label, why));
    return Outcome::failed;
  };

  HttpRequest request{.url = server.below("buildid/" + wish.item),
                      .headers = headers_,
                      .accepts_compression = true};
  const std::unique_ptr<HttpReply> reply = follow_redirects(request, tick, stop_);
  if (reply->status() == 404) return Outcome::missing;
  if (reply->status() != 200) throw refusal(*reply);
  if (reply->content_type().starts_with("text/html"))
    throw bad_input("it replies with a web page; check its address");
  length = static_cast<double>(reply->length().value_or(0));
  make_folder_for(wish.target);
  PendingFile file(wish.target);
  std::string chunk(std::size_t{64} << 10, '\0');
  while (const std::size_t count = reply->read(chunk)) {
    last_heard = Clock::now();
    received += static_cast<double>(count);
    if (std::max(received, length) > most_bytes)
      return refuse("is larger than " + format_value(most_bytes, "bytes"));
    file.write({chunk.data(), count});
  }
  if (!wish.build_id.empty() && !has_build_id(file.temporary_path(), wish.build_id))
    return refuse("is not of the build that was asked for");
  file.commit();
  std::error_code ignored;
  fs::permissions(wish.target, fs::perms::owner_read, ignored);
  return Outcome::fetched;
}

}  // namespace emberline::debuginfod
