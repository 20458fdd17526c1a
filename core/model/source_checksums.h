#pragma once
#include <map>
#include <string>

namespace emberline {

/// The SHA-256 of the source files that a program was compiled from, by their recorded paths. Each
/// is 32 bytes, or empty for a file of which several versions ran.
using SourceChecksums = std::map<std::string, std::string, std::less<>>;

inline void add_checksums(SourceChecksums& into, const SourceChecksums& from) {
  for (const auto& [path, checksum] : from) {
    std::string& known = into.try_emplace(path, checksum).first->second;
    if (known != checksum) known.clear();
  }
}

}  // namespace emberline
