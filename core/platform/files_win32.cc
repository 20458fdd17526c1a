#include <algorithm>
#include <cstring>

#include "core/platform/files.h"
#include "core/platform/win32.h"

namespace emberline::platform {
namespace {

namespace fs = std::filesystem;

/// With all three, a file that we have open can still be written, renamed and removed by others.
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
/// One call moves at most this much, which also fits the count's 32 bits.
constexpr std::size_t kLargestTransfer = std::size_t{1} << 24;

HANDLE open_handle(const fs::path& path, DWORD access, DWORD sharing, DWORD disposition) {
  // The flag lets a folder be opened too, so that the caller can say what it is.
  return CreateFileW(path.c_str(), access, sharing, nullptr, disposition,
                     disposition == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : 0, nullptr);
}

HANDLE copy_of_stream(DWORD stream) {
  HANDLE copy = nullptr;
  win32::check(DuplicateHandle(GetCurrentProcess(), GetStdHandle(stream), GetCurrentProcess(),
                               &copy, 0, FALSE, DUPLICATE_SAME_ACCESS));
  return copy;
}

/// It is absent for a pipe or a device.
std::optional<BY_HANDLE_FILE_INFORMATION> information_of(HANDLE handle) {
  BY_HANDLE_FILE_INFORMATION information{};
  if (GetFileType(handle) != FILE_TYPE_DISK) return std::nullopt;
  if (GetFileInformationByHandle(handle, &information) == FALSE) return std::nullopt;
  return information;
}

}  // namespace

File::~File() {
  if (handle_ != kNoHandle) CloseHandle(handle_);
}

File File::open_for_reading(const fs::path& path) {
  return File(win32::checked(open_handle(path, GENERIC_READ, kShareAll, OPEN_EXISTING)));
}

File File::open_for_writing(const fs::path& path) {
  return File(win32::checked(open_handle(path, GENERIC_WRITE, kShareAll, OPEN_EXISTING)));
}

// A new file gets its folder's access list, which has no counterpart in `permissions`.
File File::create(const fs::path& path, std::optional<fs::perms> /*permissions*/) {
  return File(win32::checked(open_handle(path, GENERIC_WRITE, kShareAll, CREATE_NEW)));
}

File File::standard_input() { return File(copy_of_stream(STD_INPUT_HANDLE)); }
File File::standard_output() { return File(copy_of_stream(STD_OUTPUT_HANDLE)); }
File File::standard_error() { return File(copy_of_stream(STD_ERROR_HANDLE)); }

std::size_t File::read(std::span<char> into) const {
  const auto size = static_cast<DWORD>(std::min(into.size(), kLargestTransfer));
  DWORD count = 0;
  if (ReadFile(handle_, into.data(), size, &count, nullptr) != FALSE) return count;
  // A pipe gives this error at its end.
  if (GetLastError() != ERROR_BROKEN_PIPE) win32::throw_last_error();
  return 0;
}

void File::seek(std::uint64_t offset) const {
  const LARGE_INTEGER to{.QuadPart = static_cast<LONGLONG>(offset)};
  win32::check(SetFilePointerEx(handle_, to, nullptr, FILE_BEGIN));
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), kLargestTransfer));
    DWORD count = 0;
    win32::check(WriteFile(handle_, bytes.data(), size, &count, nullptr));
    bytes.remove_prefix(count);
  }
}

void File::sync() const { win32::check(FlushFileBuffers(handle_)); }

fs::file_type File::type() const {
  const auto information = information_of(handle_);
  if (!information) return fs::file_type::unknown;
  const bool is_folder = (information->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  return is_folder ? fs::file_type::directory : fs::file_type::regular;
}

std::uint64_t File::size() const {
  LARGE_INTEGER size{};
  win32::check(GetFileSizeEx(handle_, &size));
  return static_cast<std::uint64_t>(size.QuadPart);
}

bool File::is_terminal() const {
  // A console interprets escape codes only once it has been asked to.
  DWORD mode = 0;
  return GetConsoleMode(handle_, &mode) != FALSE &&
         SetConsoleMode(handle_, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != FALSE;
}

bool File::is_same_file(const File& other) const {
  const auto a = information_of(handle_);
  const auto b = information_of(other.handle_);
  return a && b && type() == fs::file_type::regular &&
         a->dwVolumeSerialNumber == b->dwVolumeSerialNumber &&
         a->nFileIndexHigh == b->nFileIndexHigh && a->nFileIndexLow == b->nFileIndexLow;
}

bool File::is_same_file(const fs::path& path) const {
  const HANDLE named = open_handle(path, FILE_READ_ATTRIBUTES, kShareAll, OPEN_EXISTING);
  return named != INVALID_HANDLE_VALUE && is_same_file(File(named));
}

bool is_open_for_writing(const fs::path& path) {
  // Windows refuses a reader that will not share the file with writers while there is one.
  const HANDLE handle =
      open_handle(path, GENERIC_READ, kShareAll & ~FILE_SHARE_WRITE, OPEN_EXISTING);
  if (handle == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_SHARING_VIOLATION;
  CloseHandle(handle);
  return false;
}

bool is_local_path(const fs::path& path) {
  return path.is_absolute() && path.root_name().native().ends_with(L':');
}

fs::path program_in(const fs::path& folder, std::string_view name) {
  // A `.cmd` or `.bat` file would need a shell.
  fs::path file = (folder / name).concat(".exe");
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) ? file : fs::path();
}

fs::path command_in(const fs::path& folder, std::string_view name) {
  for (const wchar_t* ending : {L".exe", L".com", L".cmd", L".bat"}) {
    fs::path file = folder / name;
    if (_wcsicmp(file.extension().c_str(), ending) != 0) file += ending;
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored)) return file;
  }
  return {};
}

}  // namespace emberline::platform
