#include "daemon/pending_file.h"

#include <cerrno>
#include <csignal>
#include <random>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.h"

namespace emberline {
namespace {

constexpr const char* kOpenFiles = "/proc/self/fd/";

/// A file with no name leaves nothing behind even if the process is killed. -1 where the system
/// cannot make one, or could not name it later.
int open_nameless([[maybe_unused]] const std::filesystem::path& folder,
                  [[maybe_unused]] mode_t mode) {
#ifdef O_TMPFILE
  if (access(kOpenFiles, X_OK) == 0)
    return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
#endif
  return -1;
}

}  // namespace

Error cannot_write(const std::filesystem::path& target) {
  const std::string cause = std::generic_category().message(errno);
  return bad_input(fmt::format("cannot write {}: {}", target.string(), cause));
}

void write_all(int descriptor, std::string_view bytes, const std::filesystem::path& target) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EPIPE) {
      // The reader has all it wants, as `head` does.
      throw Error(ErrorKind::cancelled, "cancelled");
    } else if (errno != EINTR) {
      throw cannot_write(target);
    }
  }
}

PendingFile::PendingFile(std::filesystem::path target) : target_(std::move(target)) {
  // Passing `ulimit -f` is then an error like a full disk, and does not end the process.
  std::signal(SIGXFSZ, SIG_IGN);
  std::random_device random;
  temporary_ = target_.parent_path() / fmt::format(".emberline-{:08x}{:08x}", random(), random());
  struct stat replaced{};
  const bool replaces = stat(target_.c_str(), &replaced) == 0;
  const mode_t mode = replaces ? replaced.st_mode & 0777 : 0666;
  descriptor_ = open_nameless(target_.has_parent_path() ? target_.parent_path() : ".", mode);
  has_name_ = descriptor_ < 0;
  if (has_name_)
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor_ < 0) throw cannot_write(target_);
  if (replaces) fchmod(descriptor_, mode);
}

PendingFile::~PendingFile() {
  close(descriptor_);
  if (has_name_) unlink(temporary_.c_str());
}

void PendingFile::commit() {
  if (fsync(descriptor_) != 0) throw cannot_write(target_);
  const std::string open_file = kOpenFiles + std::to_string(descriptor_);
  has_name_ = has_name_ || linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, temporary_.c_str(),
                                  AT_SYMLINK_FOLLOW) == 0;
  if (!has_name_ || rename(temporary_.c_str(), target_.c_str()) != 0) throw cannot_write(target_);
  has_name_ = false;
}

}  // namespace emberline
