#pragma once
#include <filesystem>
#include <string>
#include <string_view>

// Checksums that are the same on every machine and in every release, so they may be stored. They
// guard against accidents, and are not cryptographic.
namespace emberline {

/// 16 hexadecimal digits.
std::string checksum_of(std::string_view bytes);

/// Names a file by its content, whatever its path and its times. Only its size and its first and
/// last 64 KB are read. The result is empty if the file cannot be read.
std::string fingerprint_of(const std::filesystem::path& file);

}  // namespace emberline
