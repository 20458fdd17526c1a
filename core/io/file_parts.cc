#include "core/io/file_parts.h"

#include <algorithm>
#include <system_error>

namespace emberline {

FileParts::FileParts(const std::filesystem::path& path) {
  // Merely opening a device can have an effect.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return;
  try {
    size_ = file_.emplace(platform::File::open_for_reading(path)).size();
  } catch (const std::system_error&) {
    file_.reset();
  }
}

bool FileParts::holds(std::uint64_t offset, std::uint64_t bytes) const {
  constexpr std::uint64_t kLargestPart = std::uint64_t{1} << 30;
  return is_open() && offset <= size_ && bytes <= std::min(size_ - offset, kLargestPart);
}

bool FileParts::read(std::uint64_t offset, std::span<char> into) const try {
  file_->seek(offset);
  for (std::size_t count = 1; count > 0 && !into.empty(); into = into.subspan(count)) {
    count = file_->read(into);
  }
  return into.empty();
} catch (const std::system_error&) {
  return false;
}

}  // namespace emberline
