#include "core/reports/flame_writer.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/reports/rows.h"
#include "core/symbols/names.h"

namespace emberline {
namespace {

constexpr double kNarrowestPixels = 0.5;
constexpr double kWidestScreen = 100'000;
constexpr std::size_t kMostBoxes = 1'000'000;

void check(const FlameOptions& options) {
  if (options.width < 1 || options.width > kWidestScreen) {
    throw Error(options.width < 1 ? ErrorKind::bad_argument : ErrorKind::over_limit,
                "the graph's width must be from 1 to 100,000 pixels", "width");
  }
  if (options.margin < 0 || options.margin > 2) {
    throw bad_field("margin", "the graph's margin must be from 0 to 2");
  }
  if (options.range && options.range->width < 0) {
    throw bad_field("range.width", "the range cannot have a negative width");
  }
}

FlameFrame describe(const Analysis& analysis, RowId id) {
  const Rows& rows = analysis.rows();
  FlameFrame frame{place_of(analysis, id)};
  if (id == RowId::root) return frame;
  const Symbols& symbols = rows.symbols();
  const FrameId example = rows.example(id);
  const std::string_view name = symbols.strings[rows.identity(id).name];
  const std::string_view binary =
      symbols.strings[symbols.mappings[symbols.location_of(example).mapping].file];
  frame.package = package_of(name, frame.file, binary);
  if (!name.empty()) {
    if (!frame.file.empty()) frame.start_line = symbols.function_of(example).start_line;
    frame.short_names = short_names(name);
    return frame;
  }
  // The row is named after a file, so its short names are the ends of its path: `/a/b/c.go` gives
  // `a/b/c.go`, `b/c.go` and `c.go`.
  constexpr std::size_t kMostTails = 4;
  std::size_t at = frame.name.size() - 1;
  while (at > 0 && frame.short_names.size() < kMostTails) {
    at = frame.name.find_last_of("/\\", at - 1);
    if (at == std::string::npos) break;
    frame.short_names.insert(frame.short_names.begin(), frame.name.substr(at + 1));
  }
  return frame;
}

}  // namespace

FlameWriter::FlameWriter(const Analysis& analysis, const FlameOptions& options,
                         std::int64_t root_width)
    : analysis_(analysis), options_(options), flame_{summarize(analysis), root_width} {
  check(options);
  const Span range = options.range.value_or(Span{0, root_width});
  const auto start = static_cast<long double>(range.start);
  const auto width = static_cast<long double>(range.width);
  const auto within_root = [&](long double offset) {
    return static_cast<std::int64_t>(std::clamp<long double>(offset, 0, root_width));
  };
  left_ = within_root(std::floor(start - width * options.margin));
  right_ = within_root(std::ceil(start + width * (1 + options.margin)));
  narrowest_ =
      std::max<std::int64_t>(1, within_root(std::ceil(width / options.width * kNarrowestPixels)));
  if (flame_.comparison) {
    flame_.boxes.before.emplace();
    flame_.boxes.self_before.emplace();
  }
  if (analysis.noise() != nullptr) {
    flame_.boxes.verdict.emplace();
    flame_.boxes.low.emplace();
    flame_.boxes.high.emplace();
  }
}

bool FlameWriter::wants(std::uint32_t depth) {
  flame_.depth = std::max(flame_.depth, depth + 1);
  return depth >= options_.first_row && !is_below(depth);
}

void FlameWriter::add_box(const Extent& extent, RowId id, std::uint8_t flags, bool matches) {
  const auto [entry, is_new] =
      frames_.try_emplace(index_of(id), static_cast<std::int32_t>(flame_.frames.size()));
  if (is_new) flame_.frames.push_back(describe(analysis_, id));
  add(extent, entry->second,
      ((flags & kInlinedFrame) != 0 ? kBoxInlined : 0) | ((flags & kGcFrame) != 0 ? kBoxGc : 0) |
          ((flags & kDispatchFrame) != 0 ? kBoxDispatch : 0) | (matches ? kBoxMatches : 0));
}

void FlameWriter::add_rest(const Extent& extent, std::uint32_t count, bool hides_match) {
  add(extent, -static_cast<std::int32_t>(count), hides_match ? kBoxHidesMatch : 0);
}

void FlameWriter::add(const Extent& extent, std::int32_t frame, unsigned flags) {
  Boxes& boxes = flame_.boxes;
  if (boxes.depth.size() == kMostBoxes) {
    throw Error(ErrorKind::over_limit,
                "the layout has more than a million boxes; ask for fewer rows or pixels");
  }
  boxes.depth.push_back(extent.depth);
  boxes.start.push_back(extent.start);
  boxes.width.push_back(extent.total.width());
  boxes.self.push_back(extent.self.width());
  boxes.frame.push_back(frame);
  boxes.flags.push_back(static_cast<std::uint8_t>(flags));
  if (boxes.before) boxes.before->push_back(extent.total.before);
  if (boxes.self_before) boxes.self_before->push_back(extent.self.before);
  if (!boxes.verdict || !boxes.low || !boxes.high) return;
  const Judgement judged =
      analysis_.noise()->judge(extent.total, extent.by_repeat, analysis_.view().threshold);
  boxes.verdict->push_back(judged.verdict);
  boxes.low->push_back(judged.low);
  boxes.high->push_back(judged.high);
}

}  // namespace emberline
