#include "core/io/fingerprint.h"

#include <fstream>

#include <boost/crc.hpp>
#include <fmt/format.h>

namespace emberline {

std::string checksum_of(std::string_view bytes) {
  // These are the parameters of CRC-64/XZ.
  boost::crc_optimal<64, 0x42f0e1eba9ea3693, UINT64_MAX, UINT64_MAX, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return fmt::format("{:016x}", crc.checksum());
}

std::string fingerprint_of(const std::filesystem::path& file) {
  constexpr std::streamsize kEnd = 64 << 10;
  std::error_code error;
  const auto size = static_cast<std::streamsize>(std::filesystem::file_size(file, error));
  if (error) return {};
  const std::streamsize head = std::min(size, kEnd);
  const std::streamsize tail = std::min(size - head, kEnd);
  std::string bytes(static_cast<std::size_t>(head + tail), '\0');
  std::ifstream in(file, std::ios::binary);
  in.read(bytes.data(), head).seekg(size - tail).read(bytes.data() + head, tail);
  return in ? checksum_of(bytes + std::to_string(size)) : "";
}

}  // namespace emberline
