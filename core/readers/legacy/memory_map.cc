#include "core/readers/legacy/memory_map.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/readers/legacy/scanner.h"
#include "core/symbols/brackets.h"

namespace emberline::legacy {
namespace {

/// Bounds how far variables can expand a line. It is longer than any real path.
constexpr std::size_t kLongestLine = 16 << 10;

/// Removes a prefix like `I0102 main.cc:12] `, which a map has if it was printed through a logger.
std::string_view without_log_prefix(std::string_view line) {
  const std::size_t bracket = line.find_first_of("[]");
  if (bracket == npos || bracket == 0 || !line.substr(bracket).starts_with("] ")) return line;
  const std::size_t colon = line.find_last_not_of("0123456789", bracket - 1);
  return colon != npos && line[colon] == ':' ? line.substr(bracket + 2) : line;
}

/// Whether `file` ends in `.so`, with or without a version as in `libc.so.6`.
bool is_library(std::string_view file) {
  const std::size_t at = file.rfind(".so");
  if (at == npos) return false;
  const std::string_view version = file.substr(at + 3);
  return version.find_first_not_of("._0123456789") == npos;
}

}  // namespace

bool MemoryMap::starts_at(std::string_view line) {
  return line.find("--- Memory map: ---") != npos || line.find("MAPPED_LIBRARIES:") != npos;
}

std::string MemoryMap::expand(std::string_view line) const {
  std::string expanded;
  for (std::size_t at = 0; at < line.size() && expanded.size() < kLongestLine;) {
    std::size_t end = at + 1;
    while (line[at] == '$' && end < line.size() && is_word_char(line[end])) ++end;
    const std::string_view piece = line.substr(at, end - at);
    const auto variable = line[at] == '$' ? variables_.find(piece.substr(1)) : variables_.end();
    expanded += variable == variables_.end() ? piece : variable->second;
    at = end;
  }
  return expanded;
}

void MemoryMap::add_line(std::string_view line) {
  const std::string text = expand(without_log_prefix(line));
  Scanner scan(text);
  Region region;
  const bool has_start = scan.hex(region.start);
  scan.take("-");
  if (!has_start || !scan.hex(region.limit)) {
    if (const std::size_t equals = text.find('='); equals != npos) {
      variables_.emplace(trim(text.substr(0, equals)), trim(text.substr(equals + 1)));
      bytes_ += sizeof(Region) + text.size();
    }
    return;
  }
  scan.take(":");

  Scanner ahead = scan;
  if (const auto modes = ahead.word();
      !modes.empty() && modes.find_first_not_of("-rwxps") == npos) {
    if (modes.find('x') == npos) return;
    scan = ahead;
  }

  // Try the form of /proc/PID/maps first: offset, device (major:minor), inode and path.
  ahead = scan;
  std::uint64_t offset = 0;
  std::uint64_t unused = 0;
  if (ahead.hex(offset) && ahead.hex(unused) && ahead.take(":") && ahead.hex(unused) &&
      ahead.number(unused)) {
    constexpr std::string_view kDeleted = " (deleted)";
    region.offset = offset;
    region.file = ahead.rest();
    if (region.file.ends_with(kDeleted)) region.file.resize(region.file.size() - kDeleted.size());
  } else {
    region.file = scan.word();
    if (scan.take("(@") && scan.hex(region.offset)) scan.take(")");
    const std::string_view id = scan.word();
    if (id.find_first_not_of("0123456789abcdefABCDEF") == npos) region.build_id = id;
  }
  bytes_ += sizeof(Region) + text.size();
  add(std::move(region));
}

/// Merges `region` into the previous one if it continues the same binary.
void MemoryMap::add(Region region) {
  const auto agree = [](const std::string& a, const std::string& b) {
    return a.empty() || b.empty() || a == b;
  };
  if (!regions_.empty()) {
    Region& last = regions_.back();
    const bool offsets_agree = last.offset == 0 || region.offset == 0 ||
                               region.offset - last.offset == last.limit - last.start;
    if (last.limit == region.start && offsets_agree && agree(last.file, region.file) &&
        agree(last.build_id, region.build_id)) {
      last.limit = region.limit;
      if (last.file.empty()) last.file = region.file;
      if (last.build_id.empty()) last.build_id = region.build_id;
      return;
    }
  }
  regions_.push_back(std::move(region));
}

/// By pprof's convention, the first mapping is the main program. That is taken to be the first
/// named region that is neither a shared library nor a special one like `[vdso]`.
void MemoryMap::put_program_first() {
  const auto program = std::ranges::find_if(regions_, [](const Region& region) {
    return !region.file.empty() && region.file[0] != '[' && !is_library(region.file);
  });
  if (program != regions_.end()) std::iter_swap(regions_.begin(), program);
  // Code that was moved to huge pages appears as a separate region just before the program.
  if (regions_.size() > 1 && regions_[0].file.starts_with("/anon_hugepage") &&
      regions_[0].limit == regions_[1].start) {
    regions_.erase(regions_.begin());
  }
  // If the region is a later part of a program at the usual x86-64 address, extend it back to
  // there.
  constexpr std::uint64_t kUsualProgramStart = 0x400000;
  if (!regions_.empty() && regions_[0].start - regions_[0].offset == kUsualProgramStart) {
    regions_[0].start = kUsualProgramStart;
    regions_[0].offset = 0;
  }
}

std::vector<MappingId> MemoryMap::place(const std::vector<std::uint64_t>& addresses,
                                        SymbolBuilder& symbols) && {
  put_program_first();
  std::map<std::uint64_t, std::size_t> by_limit;
  for (std::size_t i = 0; i < regions_.size(); ++i) by_limit.emplace(regions_[i].limit, i);

  const std::size_t nameless = regions_.size();
  std::vector<std::size_t> found;
  found.reserve(addresses.size());
  for (const std::uint64_t address : addresses) {
    const auto next = by_limit.upper_bound(address);
    Region* region = next == by_limit.end() ? nullptr : &regions_[next->second];
    // The map may lack the first part of a binary. The next part's offset says where that began.
    if (region != nullptr && address < region->start && region->offset <= region->start &&
        address >= region->start - region->offset) {
      region->start -= region->offset;
      region->offset = 0;
    }
    found.push_back(region != nullptr && address >= region->start ? next->second : nameless);
  }
  if (std::ranges::find(found, nameless) != found.end()) regions_.push_back({.limit = UINT64_MAX});

  std::vector<MappingId> added;
  added.reserve(regions_.size());
  for (const Region& region : regions_) {
    added.push_back(symbols.mapping({symbols.string(region.file), symbols.string(region.build_id),
                                     region.start, region.limit, region.offset}));
  }
  std::vector<MappingId> mappings;
  mappings.reserve(found.size());
  for (const std::size_t index : found) mappings.push_back(added[index]);
  return mappings;
}

}  // namespace emberline::legacy
