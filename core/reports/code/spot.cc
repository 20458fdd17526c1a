#include "core/reports/code/spot.h"

#include <utility>

#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/io/uri.h"
#include "core/reports/code/file_report.h"

namespace emberline {
namespace {

std::string code_on_line(std::string_view text, std::int32_t line) {
  constexpr std::size_t kLongestCode = 200;
  const std::vector<std::string_view> lines = split_lines(text);
  if (line < 1 || std::cmp_greater(line, lines.size())) return {};
  return repair_utf8(trim(lines[line - 1]).substr(0, kLongestCode));
}

void move_spot_to(Spot& spot, const PlacedFile& file, std::int32_t line) {
  spot.uri = path_to_uri(file.path);
  spot.line = line;
  spot.code = code_on_line(*file.text, line);
}

}  // namespace

Spot spot_of(const Analysis& analysis, CurrentCode& code, Run run, FrameId id) {
  const Frame& frame = analysis.symbols().frames[id];
  Spot spot{
      .function = id == FrameId::none ? "(no stack)" : function_name(analysis, id),
      .file = std::string(analysis.symbols().strings[frame.file]),
      .line = frame.line,
      .whole_function = analysis.profile().metadata.line_quality == LineQuality::function_start};
  // A frame that the view invented, as for a group, is in no file.
  if (id == FrameId::none || index_of(id) >= analysis.profile().symbols.frames.size()) return spot;
  const CodePlace place = place_of_frame(code, run, id);
  if (place.file == nullptr) return spot;
  move_spot_to(spot, *place.file, place.line);
  const PlacedFile* const home = code.file_of(run, id);
  const FramePlace fate = home == place.file ? home->frames[run].at(id) : FramePlace{};
  if (fate.line != place.line) {
    spot.whole_function = true;
  } else if (fate.fate == FramePlace::Fate::removed) {
    spot.uncertain = spot.removed = true;
    spot.code = code_on_line(*home->origin(run, frame.file)->file->text, fate.recorded_line);
  } else if (place.line != 0) {
    // In a comparison, a line that was edited after the baseline is where it should be.
    spot.uncertain = !fate.is_on_line() || fate.is_approximate ||
                     (run == Run::main && fate.fate == FramePlace::Fate::edited);
  }
  return spot;
}

Spot spot_of(const RankedLine& line) {
  Spot spot{.function = line.function,
            .file = line.file->path.string(),
            .uncertain = line.uncertain || line.stale,
            .whole_function = line.whole_function};
  move_spot_to(spot, *line.file, line.line);
  return spot;
}

Spot spot_of(const Analysis& analysis, CurrentCode& code, const Selection& selection,
             int direction) {
  const HottestLine hottest = hottest_line(analysis, selection, code, direction);
  Spot spot = spot_of(analysis, code, hottest.run, hottest.frame);
  if (hottest.is_all_inlined) {
    move_spot_to(spot, *hottest.place.file, hottest.place.line);
    spot.whole_function = true;
  }
  return spot;
}

}  // namespace emberline
