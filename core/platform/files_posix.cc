#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/platform/files.h"

namespace emberline::platform {
namespace {

namespace fs = std::filesystem;

/// Gives the result of a system call, which is repeated if a signal interrupts it.
template <class Call>
auto checked(const Call& call) {
  while (true) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) throw std::system_error(errno, std::generic_category());
  }
}

int duplicate(int descriptor) {
  // Above the standard streams, so that it cannot take the place of one that is closed.
  return checked([&] { return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); });
}

struct stat status_of(int descriptor) {
  struct stat status{};
  checked([&] { return fstat(descriptor, &status); });
  return status;
}

bool is_same_regular_file(const struct stat& a, const struct stat& b) {
  return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

}  // namespace

File::~File() {
  if (handle_ != kNoHandle) close(handle_);
}

File File::open_for_reading(const fs::path& path) {
  return File(
      checked([&] { return open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY); }));
}

File File::open_for_writing(const fs::path& path) {
  return File(checked([&] { return open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY); }));
}

File File::create(const fs::path& path, std::optional<fs::perms> permissions) {
  const auto mode =
      static_cast<mode_t>(permissions ? *permissions & fs::perms::all : fs::perms{0666});
  File file(
      checked([&] { return open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode); }));
  // `open` has applied the umask. A file system without permissions refuses this, which is fine.
  if (permissions) fchmod(file.handle_, mode);
  return file;
}

File File::standard_input() { return File(duplicate(STDIN_FILENO)); }
File File::standard_output() { return File(duplicate(STDOUT_FILENO)); }
File File::standard_error() { return File(duplicate(STDERR_FILENO)); }

std::size_t File::read(std::span<char> into) const {
  return static_cast<std::size_t>(
      checked([&] { return ::read(handle_, into.data(), into.size()); }));
}

void File::seek(std::uint64_t offset) const {
  checked([&] { return lseek(handle_, static_cast<off_t>(offset), SEEK_SET); });
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = checked([&] { return ::write(handle_, bytes.data(), bytes.size()); });
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void File::sync() const {
  checked([&] { return fsync(handle_); });
}

fs::file_type File::type() const {
  const mode_t mode = status_of(handle_).st_mode;
  if (S_ISREG(mode)) return fs::file_type::regular;
  return S_ISDIR(mode) ? fs::file_type::directory : fs::file_type::unknown;
}

std::uint64_t File::size() const { return static_cast<std::uint64_t>(status_of(handle_).st_size); }

bool File::is_terminal() const { return isatty(handle_) != 0; }

bool File::is_same_file(const File& other) const {
  return is_same_regular_file(status_of(handle_), status_of(other.handle_));
}

bool File::is_same_file(const fs::path& path) const {
  struct stat named{};
  return stat(path.c_str(), &named) == 0 && is_same_regular_file(status_of(handle_), named);
}

bool is_open_for_writing([[maybe_unused]] const fs::path& path) {
#ifdef __linux__
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  // Linux refuses a read lease while the file has a writer. A writer that came while we held the
  // lease would be announced with SIGIO, which ends a process, so we ask for SIGURG instead.
  const bool refused = fcntl(descriptor, F_SETSIG, SIGURG) == 0 &&
                       fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
  close(descriptor);
  return refused;
#else
  return false;
#endif
}

bool is_local_path(const fs::path& path) { return path.is_absolute(); }

fs::path program_in(const fs::path& folder, std::string_view name) {
  fs::path file = folder / name;
  std::error_code ignored;
  return access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file, ignored) ? file : fs::path();
}

fs::path command_in(const fs::path& folder, std::string_view name) {
  return program_in(folder, name);
}

}  // namespace emberline::platform
