#include "core/io/pending_file.h"

#include <mutex>
#include <random>
#include <set>

#include <fmt/format.h>

namespace emberline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTemporaryPrefix = ".emberline-";

/// The temporary files of all `PendingFile`s in the process, for `abandon_all`.
struct Temporaries {
  std::mutex mutex;
  std::set<fs::path> paths;
  bool abandoned = false;
};

Temporaries& temporaries() {
  // Never destroyed, since a signal may come while the process is exiting.
  static auto* const instance = new Temporaries();
  return *instance;
}

std::optional<fs::perms> permissions_of(const fs::path& file) {
  std::error_code missing;
  const fs::file_status status = fs::status(file, missing);
  return missing ? std::nullopt : std::optional(status.permissions());
}

}  // namespace

Error cannot_write(const fs::path& target, const std::system_error& cause) {
  // The program at the other end has all it wants, as in `emberline top | head`, so nothing failed.
  if (cause.code() == std::errc::broken_pipe) return {ErrorKind::cancelled, "cancelled"};
  return bad_input(fmt::format("cannot write {}: {}", target.string(), cause.code().message()));
}

PendingFile::PendingFile(fs::path target) : target_(std::move(target)) {
  std::random_device random;
  temporary_ =
      target_.parent_path() / fmt::format("{}{:08x}{:08x}", kTemporaryPrefix, random(), random());
  const std::scoped_lock lock(temporaries().mutex);
  if (temporaries().abandoned) throw Error(ErrorKind::cancelled, "cancelled");
  try {
    file_.emplace(platform::File::create(temporary_, permissions_of(target_)));
  } catch (const std::system_error& cause) {
    throw cannot_write(target_, cause);
  }
  temporaries().paths.insert(temporary_);
}

PendingFile::~PendingFile() {
  file_.reset();
  std::error_code already_renamed;
  fs::remove(temporary_, already_renamed);
  const std::scoped_lock lock(temporaries().mutex);
  temporaries().paths.erase(temporary_);
}

void PendingFile::write(std::string_view bytes) try {
  file_->write(bytes);
} catch (const std::system_error& cause) {
  throw cannot_write(target_, cause);
}

void PendingFile::commit(Sync sync) try {
  if (sync == Sync::yes) file_->sync();
  // Windows cannot rename a file that is open.
  file_.reset();
  fs::rename(temporary_, target_);
} catch (const std::system_error& cause) {
  throw cannot_write(target_, cause);
}

void PendingFile::abandon_all() {
  const std::scoped_lock lock(temporaries().mutex);
  temporaries().abandoned = true;
  std::error_code ignored;
  for (const fs::path& path : temporaries().paths) fs::remove(path, ignored);
}

void PendingFile::remove_if_abandoned(const fs::path& path) {
  if (!path.filename().string().starts_with(kTemporaryPrefix)) return;
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(path, error);
  if (!error && written < fs::file_time_type::clock::now() - std::chrono::days(1)) {
    fs::remove(path, error);
  }
}

}  // namespace emberline
