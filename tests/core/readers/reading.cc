#include "tests/core/readers/reading.h"

#include <algorithm>
#include <map>

#include <boost/locale/encoding_utf.hpp>
#include <catch2/catch.hpp>
#include <zlib.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/readers/formats.h"

namespace emberline::test {
namespace {

std::string frame_text(const Symbols& symbols, FrameId id) {
  const Frame& frame = symbols.frames[id];
  std::string text(symbols.strings[symbols.function_of(id).name]);
  if (text.empty()) {
    const Location& location = symbols.location_of(id);
    text.append("[").append(symbols.strings[symbols.mappings[location.mapping].file]);
    text += "+" + hex(location.address) + "]";
  }
  if (frame.file != StringId::empty) text.append("@").append(symbols.strings[frame.file]);
  if (frame.line != 0) text += ":" + std::to_string(frame.line);
  if ((frame.flags & kNativeFrame) != 0) text += "+c";
  if ((frame.flags & kGcFrame) != 0) text += "+gc";
  if ((frame.flags & kDispatchFrame) != 0) text += "+dispatch";
  if ((frame.flags & kInlinedFrame) != 0) text += "+inlined";
  return text;
}

std::string stack_text(const Profile& profile, StackId stack) {
  std::vector<std::string> locations;
  for (; stack != StackId::empty; stack = profile.stacks.caller[stack]) {
    std::vector<std::string> frames;
    for (const FrameId frame : profile.symbols.locations[profile.stacks.location[stack]].frames) {
      frames.push_back(frame_text(profile.symbols, frame));
    }
    locations.push_back(join(frames, "|"));
  }
  std::ranges::reverse(locations);
  return join(locations, ";");
}

std::string labels_text(const Profile& profile, LabelSetId set) {
  std::vector<std::string> labels;
  const StringPool& strings = profile.symbols.strings;
  for (const Label& label : profile.label_sets[set]) {
    labels.push_back(
        std::string(" ").append(strings[label.key]).append("=").append(strings[label.text]));
  }
  std::ranges::sort(labels);
  return join(labels, "");
}

std::string deflated(std::string_view bytes, int window) {
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace

Read read_bytes(std::string bytes, const std::filesystem::path& path, const Limits& limits) {
  Warnings warnings;
  Profile profile = read_profile(open_bytes(std::move(bytes)), path, warnings, limits);
  return {std::move(profile), join(texts_of(warnings.list()), "; ")};
}

std::string stacks_of(const Profile& profile, std::string_view metric) {
  if (metric.empty()) metric = profile.metadata.default_metric;
  if (metric.empty()) metric = profile.metrics.back().name;
  const auto column = std::ranges::find(profile.metrics, metric, &Metric::name);
  if (column == profile.metrics.end()) return "no such metric";
  const SampleTable& samples = profile.samples;
  std::map<std::pair<StackId, LabelSetId>, std::int64_t> by_id;
  for (std::size_t s = 0; s < samples.size(); ++s) {
    by_id[{samples.stack[s], samples.labels[s]}] +=
        samples.values[column - profile.metrics.begin()][s];
  }
  std::map<std::pair<std::string, std::string>, std::int64_t> sums;
  for (const auto& [ids, sum] : by_id) {
    if (sum != 0) sums[{stack_text(profile, ids.first), labels_text(profile, ids.second)}] += sum;
  }
  const std::string scale = column->scale == 1 ? "" : "/" + std::to_string(column->scale);
  std::vector<std::string> lines;
  lines.reserve(sums.size());
  for (const auto& [key, sum] : sums) {
    lines.push_back(join({key.first, " ", std::to_string(sum), scale, key.second}, ""));
  }
  return join(lines, ", ");
}

std::string error_of(std::string bytes, const Limits& limits) try {
  read_bytes(std::move(bytes), {}, limits);
  return {};
} catch (const Error& error) {
  return error.what();
}

void check_cases(const std::vector<ReadCase>& cases) {
  for (const ReadCase& row : cases) {
    CAPTURE(row.why);
    const std::string error = error_of(row.input);
    CAPTURE(error);
    CHECK(error.empty());
    if (!error.empty()) continue;
    const Read read = read_bytes(row.input);
    CHECK(stacks_of(read.profile, row.metric) == row.stacks);
    CAPTURE(read.warnings, row.warning);
    CHECK((row.warning.empty() ? read.warnings.empty()
                               : read.warnings.find(row.warning) != std::string::npos));
  }
}

std::vector<std::string> saved_forms_of(const std::string& text) {
  return {text, replaced(text, "\n", "\r\n"), "\ufeff" + text, "\n" + replaced(text, "\n", "\n\n")};
}

void check_dialect_cases(const std::vector<ReadCase>& cases) {
  for (ReadCase row : cases) {
    for (const std::string& saved : saved_forms_of(row.input)) {
      CAPTURE(saved);
      row.input = saved;
      check_cases({row});
    }
  }
}

std::string gzipped(std::string_view bytes) { return deflated(bytes, 16 + MAX_WBITS); }

std::string zipped(const std::vector<std::pair<std::string, std::string>>& entries) {
  std::string archive;
  for (const auto& [name, bytes] : entries) {
    archive.append("PK\3\4\x14\0\x08\0\x08\0", 10).append(16, '\0');
    archive += bytes_of_number(static_cast<std::uint32_t>(name.size())) + name;
    archive += deflated(bytes, -MAX_WBITS) + "PK\7\10";
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    archive += bytes_of_number(static_cast<std::uint32_t>(checksum)).append(8, '\0');
  }
  return archive + "PK\1\2";
}

std::string as_utf16(std::string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit :
       u"\ufeff" + boost::locale::conv::utf_to_utf<char16_t>(std::string(text))) {
    bytes +=
        bytes_of_number(big_endian ? __builtin_bswap16(unit) : static_cast<std::uint16_t>(unit));
  }
  return bytes;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string json(std::string_view text) { return replaced(text, "'", "\""); }

}  // namespace emberline::test
