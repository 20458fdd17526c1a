#include "core/io/fingerprint.h"

#include <algorithm>

#include <boost/crc.hpp>
#include <fmt/format.h>

#include "core/io/file_parts.h"

namespace emberline {

std::string checksum_of(std::string_view bytes) {
  // These are the parameters of CRC-64/XZ.
  boost::crc_optimal<64, 0x42f0e1eba9ea3693, UINT64_MAX, UINT64_MAX, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return fmt::format("{:016x}", crc.checksum());
}

std::string fingerprint_of(const std::filesystem::path& file) {
  constexpr std::uint64_t kEnd = 64 << 10;
  const FileParts parts(file);
  const std::uint64_t head = std::min(parts.size(), kEnd);
  const std::uint64_t tail = std::min(parts.size() - head, kEnd);
  std::string bytes;
  for (const auto& part :
       {parts.table<char>(0, head), parts.table<char>(parts.size() - tail, tail)}) {
    bytes.append(part.begin(), part.end());
  }
  if (!parts.is_open() || bytes.size() != head + tail) return {};
  return checksum_of(bytes + std::to_string(parts.size()));
}

}  // namespace emberline
