#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.h"
#include "core/io/byte_source.h"

namespace emberline {
namespace {

Error system_error() {
  if (errno == ENOENT) return bad_input("there is no such file");
  return bad_input("it cannot be read: " + std::generic_category().message(errno));
}

class FileSource : public ByteSource {
 public:
  FileSource(int descriptor, ByteProgress progress)
      : descriptor_(descriptor), progress_(std::move(progress)) {
    if (descriptor < 0) throw system_error();
  }
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override { close(descriptor_); }

  void require_regular_file() {
    struct stat status{};
    if (fstat(descriptor_, &status) != 0) throw system_error();
    if (S_ISDIR(status.st_mode)) throw bad_input("it is a folder; choose a profile inside it");
    if (!S_ISREG(status.st_mode)) {
      throw bad_input(
          "it is a pipe or a device, not a file; save its output to a file, or on the command "
          "line pipe it to `-`");
    }
    size_ = static_cast<std::uint64_t>(status.st_size);
  }

  std::size_t read(std::span<char> into) override {
    ssize_t count = 0;
    while ((count = ::read(descriptor_, into.data(), into.size())) < 0) {
      if (errno != EINTR) throw system_error();
    }
    done_ += static_cast<std::size_t>(count);
    if (progress_) progress_(done_, size_);
    return static_cast<std::size_t>(count);
  }

 private:
  int descriptor_;
  ByteProgress progress_;
  std::uint64_t done_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace

SourcePtr open_file(const std::filesystem::path& path, ByteProgress progress) {
  // Without O_NONBLOCK, opening a FIFO waits for a writer.
  auto file = std::make_unique<FileSource>(
      open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY), std::move(progress));
  file->require_regular_file();
  return file;
}

SourcePtr open_stdin() {
  return std::make_unique<FileSource>(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), nullptr);
}

}  // namespace emberline
