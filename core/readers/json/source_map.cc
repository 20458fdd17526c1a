#include "core/readers/json/source_map.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/io/json.h"

// A source map is JSON, written by compilers and bundlers:
//
//     {"version": 3, "sources": ["a.ts"], "names": ["parse"], "mappings": "AAAA,SAASA;AACT"}
//
// In `mappings`, `;` separates generated lines and `,` separates segments. A segment is 1, 4 or 5
// numbers: the generated column; the source's index, line and column; and the name's index.
namespace emberline {
namespace {

/// Returns -1 if `c` is not a Base64 digit.
int base64_digit(char c) {
  if (c >= 'A' && c <= 'Z') return c - 'A';
  if (c >= 'a' && c <= 'z') return c - 'a' + 26;
  if (is_digit(c)) return c - '0' + 52;
  if (c == '+') return 62;
  return c == '/' ? 63 : -1;
}

/// Removes one number from `text`. Each Base64 digit holds five bits, lowest first, and a sixth
/// that says whether more digits follow. The lowest bit of the result is the sign. Returns nothing
/// if there is no number.
std::optional<std::int64_t> take_vlq(std::string_view& text) {
  std::int64_t bits = 0;
  for (int shift = 0; shift <= 30 && !text.empty(); shift += 5) {
    const int digit = base64_digit(text[0]);
    if (digit < 0) break;
    text.remove_prefix(1);
    bits |= std::int64_t{digit & 31} << shift;
    if (digit < 32) return (bits & 1) != 0 ? -(bits >> 1) : bits >> 1;
  }
  return std::nullopt;
}

}  // namespace

SourceMap::SourceMap(Input& in, std::size_t memory) : memory_(memory) {
  // A server may prefix a line like `)]}'`, so that a browser cannot run the map as a script.
  if (const std::string_view head = in.peek(8); head.starts_with(")]}")) {
    in.skip(std::min(head.find('\n'), head.size()));
  }
  JsonReader json(in);
  read(json, false);
  if (!json.damage().empty()) throw bad_input(json.damage());
  finish();
}

SourceMap::SourceMap(JsonReader& json, std::size_t memory) : memory_(memory) {
  read(json, false);
  finish();
}

void SourceMap::finish() {
  if (bytes_ > memory_) throw bad_input("it is too large");
  if (is_damaged_) throw bad_input("its mappings are damaged");
  if (segments_.empty()) throw bad_input("it has no mappings");
  std::ranges::stable_sort(segments_, {}, [](const Segment& segment) {
    return std::pair(segment.line, segment.column);
  });
}

void SourceMap::read(JsonReader& json, bool is_section) {
  const std::size_t first_source = sources.size();
  const std::size_t first_name = names.size();
  std::string root;
  std::string mappings;
  json.members([&](std::string_view key) {
    if (key == "sourceRoot") root = json.text();
    if (key == "mappings") mappings = json.text();
    if (key == "sections" && !is_section) json.items([&] { read_section(json); });
    if (key != "sources" && key != "names") return;
    json.items([&] {
      const std::string_view text = json.text();
      if (count_memory(sizeof(std::string) + text.size()))
        (key == "names" ? names : sources).emplace_back(text);
    });
  });
  if (!root.empty() && !root.ends_with('/')) root += '/';
  for (std::size_t i = first_source; i < sources.size(); ++i) {
    if (sources[i].starts_with('/') || sources[i].find("://") != std::string::npos) continue;
    if (count_memory(root.size())) sources[i].insert(0, root);
  }
  decode(mappings, first_source, first_name);
}

/// A section is a map of its own for the generated code that starts at its `offset`.
void SourceMap::read_section(JsonReader& json) {
  const std::size_t first = segments_.size();
  std::int32_t line = 0;
  std::int32_t column = 0;
  json.members([&](std::string_view key) {
    if (key == "map") read(json, true);
    if (key != "offset") return;
    json.members([&](std::string_view part) {
      (part == "line" ? line : column) = position(json.integer().value_or(0));
    });
  });
  for (Segment& segment : std::span(segments_).subspan(first)) {
    if (segment.line == 0) segment.column += column;
    segment.line += line;
  }
}

void SourceMap::decode(std::string_view mappings, std::size_t first_source,
                       std::size_t first_name) {
  // Each number is a difference from the same field of the previous segment. Only the generated
  // column starts again on each line.
  std::array<std::int64_t, 5> fields{};
  std::int32_t line = 0;
  const auto at_separator = [&] { return mappings[0] == ';' || mappings[0] == ','; };
  while (!mappings.empty() && !is_damaged_) {
    if (mappings[0] == ';') {
      ++line;
      fields[0] = 0;
    }
    if (at_separator()) {
      mappings.remove_prefix(1);
      continue;
    }
    std::size_t count = 0;
    while (!mappings.empty() && !at_separator()) {
      const std::optional<std::int64_t> step = take_vlq(mappings);
      if (!step || count == fields.size()) {
        is_damaged_ = true;
        return;
      }
      fields[count++] += *step;
    }
    if (!count_memory(sizeof(Segment))) return;
    Segment& segment = segments_.emplace_back(Segment{line, position(fields[0])});
    if (count < 4) continue;
    segment.source = index(fields[1], first_source, sources.size());
    segment.source_line = position(fields[2]);
    segment.source_column = position(fields[3]);
    if (count == 5) segment.name = index(fields[4], first_name, names.size());
  }
}

bool SourceMap::count_memory(std::size_t bytes) { return (bytes_ += bytes) <= memory_; }

std::int32_t SourceMap::position(std::int64_t number) {
  if (number >= 0 && number < INT32_MAX / 2) return static_cast<std::int32_t>(number);
  is_damaged_ = true;
  return 0;
}

/// Converts an index within a section, whose entries begin at `first`, to one in the whole map.
std::uint32_t SourceMap::index(std::int64_t number, std::size_t first, std::size_t size) {
  const std::size_t at = first + static_cast<std::size_t>(position(number));
  return at < size ? static_cast<std::uint32_t>(at) : kNone;
}

std::span<const SourceMap::Segment> SourceMap::on_line(std::int32_t line) const {
  return std::ranges::equal_range(segments_, line, {}, &Segment::line);
}

std::optional<std::string> decode_base64(std::string_view text) {
  std::string bytes;
  unsigned bits = 0;
  unsigned count = 0;
  for (const char c : text.substr(0, text.find('='))) {
    const int digit = base64_digit(c);
    if (digit < 0) return std::nullopt;
    bits = bits << 6U | static_cast<unsigned>(digit);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

}  // namespace emberline
