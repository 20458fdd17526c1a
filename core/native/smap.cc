#include "core/native/smap.h"

#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/io/text_file.h"

namespace emberline::native {
namespace {

/// Removes `mark` and the number after it from the end of `text`. Returns `by_default` if `text`
/// has no such mark, and 0 if what follows the mark is no number. A class's lines have 16 bits.
std::int32_t take_number_after(std::string_view& text, char mark, std::int32_t by_default) {
  const std::size_t at = text.find(mark);
  if (at == npos) return by_default;
  return parse_integer<std::uint16_t>(std::exchange(text, text.substr(0, at)).substr(at + 1))
      .value_or(0);
}

}  // namespace

Smap::Smap(std::string_view text) {
  Stratum* stratum = nullptr;
  std::string_view section;
  File* awaits_owner = nullptr;
  for (std::string_view line : split_lines(text)) {
    if (File* const file = std::exchange(awaits_owner, nullptr)) {
      file->owner = line;
    } else if (line.starts_with("*S ")) {
      stratum = line == "*S Kotlin" ? &ran_ : line == "*S KotlinDebug" ? &calls_ : nullptr;
    } else if (line.starts_with('*')) {
      section = line;
    } else if (stratum != nullptr && section == "*L") {
      stratum->add_range(line);
    } else if (stratum != nullptr && section == "*F") {
      const bool has_owner = line.starts_with("+ ");
      line.remove_prefix(has_owner ? 2 : 0);
      const std::size_t space = line.find(' ');
      const auto id = parse_integer<std::uint16_t>(line.substr(0, space));
      if (!id || space == npos) continue;
      File& file = stratum->files[*id] = {std::string(line.substr(space + 1))};
      if (has_owner) awaits_owner = &file;
    }
  }
}

/// An entry is `SOURCE_LINE[#FILE][,COUNT]:CLASS_LINE[,STEP]`.
void Smap::Stratum::add_range(std::string_view entry) {
  const std::size_t colon = entry.find(':');
  if (colon == npos) return;
  std::string_view from = entry.substr(0, colon);
  std::string_view to = entry.substr(colon + 1);
  Range range;
  range.step = take_number_after(to, ',', 1);
  range.count = take_number_after(from, ',', 1);
  range.file = last_file = take_number_after(from, '#', last_file);
  range.source_line = parse_integer<std::uint16_t>(from).value_or(0);
  const auto first = parse_integer<std::uint16_t>(to);
  if (first && range.step > 0 && range.source_line > 0) ranges[*first] = range;
}

std::optional<Smap::Place> Smap::Stratum::find(std::int32_t line, bool first_of_range) const {
  const auto next = ranges.upper_bound(line);
  if (next == ranges.begin()) return std::nullopt;
  const auto& [first, range] = *std::prev(next);
  const std::int32_t offset = (line - first) / range.step;
  const auto file = files.find(range.file);
  if (offset >= range.count || file == files.end()) return std::nullopt;
  return Place{file->second.name, file->second.owner,
               range.source_line + (first_of_range ? 0 : offset)};
}

std::optional<Smap::Place> Smap::source_of(std::int32_t line) const {
  return ran_.find(line, false);
}

// A call is on one line, so `6#1,5:17` can only mean the same as `6#1:17,5`.
std::optional<Smap::Place> Smap::call_of(std::int32_t line) const {
  return calls_.find(line, true);
}

}  // namespace emberline::native
