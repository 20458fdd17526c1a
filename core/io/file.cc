#include <algorithm>
#include <system_error>

#include "core/base/error.h"
#include "core/io/byte_stream.h"
#include "core/platform/files.h"

namespace emberline {
namespace {

Error cannot_read(const std::system_error& cause) {
  if (cause.code() == std::errc::no_such_file_or_directory)
    return bad_input("there is no such file");
  return bad_input("it cannot be read: " + cause.code().message());
}

class FileStream : public ByteStream {
 public:
  FileStream(platform::File file, std::uint64_t size, ByteProgress progress)
      : file_(std::move(file)), size_(size), progress_(std::move(progress)) {}

  std::size_t read(std::span<char> into) override try {
    const std::size_t count = file_.read(into);
    done_ += count;
    if (progress_) progress_(done_, size_);
    return count;
  } catch (const std::system_error& cause) {
    throw cannot_read(cause);
  }

 private:
  platform::File file_;
  std::uint64_t size_;
  ByteProgress progress_;
  std::uint64_t done_ = 0;
};

class ShortenedStream : public ByteStream {
 public:
  ShortenedStream(StreamPtr stream, std::uint64_t count)
      : stream_(std::move(stream)), left_(count) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t count =
        left_ == 0 ? 0 : stream_->read(into.first(std::min<std::uint64_t>(into.size(), left_)));
    left_ -= count;
    return count;
  }

 private:
  StreamPtr stream_;
  std::uint64_t left_;
};

}  // namespace

StreamPtr first_bytes(StreamPtr stream, std::uint64_t count) {
  return std::make_unique<ShortenedStream>(std::move(stream), count);
}

StreamPtr open_file(const std::filesystem::path& path, ByteProgress progress) try {
  // The type is checked on the open file, so that it cannot be replaced between check and use.
  platform::File file = platform::File::open_for_reading(path);
  const std::filesystem::file_type type = file.type();
  if (type == std::filesystem::file_type::directory) {
    throw bad_input("it is a folder; choose a profile inside it");
  }
  if (type != std::filesystem::file_type::regular) {
    throw bad_input(
        "it is a pipe or a device, not a file; save its output to a file, or on the command "
        "line pipe it to `-`");
  }
  const std::uint64_t size = file.size();
  return std::make_unique<FileStream>(std::move(file), size, std::move(progress));
} catch (const std::system_error& cause) {
  throw cannot_read(cause);
}

StreamPtr open_stdin() try {
  return std::make_unique<FileStream>(platform::File::standard_input(), 0, nullptr);
} catch (const std::system_error& cause) {
  throw cannot_read(cause);
}

}  // namespace emberline
