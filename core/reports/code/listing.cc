#include "core/reports/code/listing.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/text_file.h"
#include "core/reports/code/suspect_moves.h"
#include "core/reports/code/version_notes.h"
#include "core/reports/rows.h"
#include "core/view/frame_matcher.h"

namespace emberline {
namespace {

/// How many lines are shown after a function's last cost, and before its first if its start is
/// unknown.
constexpr std::int64_t kMargin = 5;
constexpr std::size_t kMostLines = 2'000'000;

/// One function's frames in one file.
struct Block {
  struct Line {
    /// An index into `Lister::line_costs_`.
    std::uint32_t index = 0;
    /// Only a removed line has its text here.
    std::string text;
    bool stale = false;
    bool uncertain = false;
  };

  /// An index into `Lister::block_costs_`.
  std::uint32_t index = 0;
  StringId recorded{};
  /// Null if the file was not found.
  const PlacedFile* file = nullptr;
  std::int32_t start_line = 0;
  /// Keyed by the current line and, for a removed line above it, by its recorded line.
  std::map<std::pair<std::int32_t, std::int32_t>, Line> lines;
  std::set<FrameId> frames;
};

/// What is worked out once for each file.
struct ListedFile {
  std::string real_path;
  std::vector<std::string_view> lines;
  std::set<std::int32_t> may_have_moved;
};

/// Sums the costs of the matching functions and of their lines, then joins them with source text.
class Lister {
 public:
  Lister(const Analysis& analysis, CurrentCode& code, const MayList& may_list)
      : view_(analysis, {}), symbols_(analysis.symbols()), code_(code), may_list_(may_list) {}

  void add_functions(const std::string& pattern) {
    const Analysis& analysis = view_.analysis;
    FrameMatcher matcher(symbols_, pattern, "pattern");
    const std::vector<Cost> frame_costs = costs_by(analysis.weights(), symbols_.frames.size(),
                                                   [](FrameId id) { return index_of(id); });
    for (const Run run : runs_of(analysis)) {
      // In both tables of costs, index 0 collects the frames that are not listed.
      Column<FrameId, std::uint32_t> block_of(symbols_.frames.size());
      Column<FrameId, std::uint32_t> line_of(symbols_.frames.size());
      for (const FrameId id : ids(symbols_.frames, 1)) {
        const StringId name = symbols_.function_of(id).name;
        if (name == StringId::empty || !matcher.text(name)) continue;
        if (part_of(analysis, run, frame_costs[index_of(id)].total).width() == 0) continue;
        std::tie(block_of[id], line_of[id]) = add_frame(run, id);
      }
      add_costs(run, block_of, block_costs_);
      add_costs(run, line_of, line_costs_);
    }
  }

  std::vector<ListedFunction> functions() {
    std::vector<ListedFunction> listed;
    std::size_t count = 0;
    for (auto& [key, block] : blocks_) {
      throw_if_stopped(view_.analysis.stop());
      std::erase_if(block.lines, [&](const auto& line) {
        return !is_listed(view_.analysis.view(), line_costs_[line.second.index]);
      });
      if (block.lines.empty()) continue;
      listed.push_back(function_of(key.first, block));
      count += listed.back().lines.size();
      if (count > kMostLines) {
        throw Error(ErrorKind::over_limit,
                    "the listing has more than 2 million lines; match fewer functions", "pattern");
      }
    }
    std::ranges::stable_sort(listed, {},
                             [](const auto& one) { return std::tie(one.name, one.file); });
    return listed;
  }

 private:
  /// Returns the indices of the frame's block and line.
  std::pair<std::uint32_t, std::uint32_t> add_frame(Run run, FrameId id) {
    const Frame& frame = symbols_.frames[id];
    const PlacedFile* file = code_.file_of(run, id);
    if (file != nullptr && may_list_ && !may_list_(file->path)) file = nullptr;
    Block& block = blocks_[{
        symbols_.strings[symbols_.function_of(id).name],
        file != nullptr ? file->path.string() : std::string(symbols_.strings[frame.file])}];
    if (block.index == 0) {
      block = {static_cast<std::uint32_t>(block_costs_.size()), frame.file, file};
      block_costs_.emplace_back();
    }
    block.frames.insert(id);
    const FramePlace place =
        file != nullptr ? file->frames[run].at(id) : FramePlace{FramePlace::Fate::same, frame.line};
    const bool is_removed = place.fate == FramePlace::Fate::removed;
    // As in pprof, a line past the end of the file is listed without a text.
    const bool is_past_end =
        place.fate == FramePlace::Fate::unknown && !file->origin(run, frame.file)->differs;
    Block::Line& line = block.lines[{is_past_end ? place.recorded_line : place.line,
                                     is_removed ? place.recorded_line : 0}];
    if (line.index == 0) {
      line.index = static_cast<std::uint32_t>(line_costs_.size());
      line_costs_.emplace_back();
      if (is_removed) {
        const std::string& text = *file->origin(run, frame.file)->file->text;
        std::vector<std::string_view>& lines = recorded_lines_[&text];
        if (lines.empty()) lines = split_lines(text);
        line.text = lines.at(place.recorded_line - 1);
      }
    }
    line.stale |= run == Run::main && place.fate == FramePlace::Fate::edited;
    line.uncertain |= place.is_approximate;
    if (file != nullptr && file->declarations[run].contains(frame.function)) {
      const std::int32_t start = file->declarations[run].at(frame.function).first;
      block.start_line = block.start_line == 0 ? start : std::min(block.start_line, start);
    }
    return {block.index, line.index};
  }

  void add_costs(Run run, const Column<FrameId, std::uint32_t>& index_of_frame,
                 std::vector<PlacedCost>& sums) const {
    const auto index = [&](FrameId id) { return index_of_frame[id]; };
    const auto costs = costs_by(*view_.weights, sums.size(), index);
    const RepeatTable repeats(*view_.weights, sums.size(), index);
    for (std::size_t at = 0; at < sums.size(); ++at)
      sums[at].add(view_.analysis, run, costs[at], repeats[at]);
  }

  const ListedFile& listed_file(const PlacedFile& file) {
    const auto [entry, is_new] = files_.try_emplace(&file);
    ListedFile& listed = entry->second;
    if (!is_new) return listed;
    listed = {repair_utf8(real_path(file.path).string()), split_lines(*file.text),
              lines_that_may_have_moved(view_, file)};
    // A final line end does not start another line.
    if (listed.lines.back().empty()) listed.lines.pop_back();
    return listed;
  }

  /// Says where a function's costs come from, unless that is the text as it is.
  std::vector<std::string> notes_on(const Block& block) const {
    const PlacedFile& file = *block.file;
    const auto has_changed = [](const PlacedFile::Origin& origin) {
      return origin.differs || origin.is_renamed || !origin.moved_here.empty();
    };
    VersionNotes about = describe_versions(view_, file, &block.frames);
    if (std::ranges::none_of(file.origins, has_changed)) return about.warnings;
    std::ranges::move(about.warnings, std::back_inserter(about.notes));
    return about.notes;
  }

  ListedFunction function_of(std::string_view name, const Block& block) {
    const Analysis& analysis = view_.analysis;
    ListedFunction function{block_costs_[block.index].reported(analysis), std::string(name),
                            std::string(symbols_.strings[block.recorded])};
    std::map<std::int32_t, ListedLine> lines;
    for (const auto& [key, line] : block.lines) {
      ListedLine listed{
          line_costs_[line.index].reported(analysis), key.first, {}, line.stale, line.uncertain};
      if (key.second != 0) {
        listed.text = repair_utf8(line.text);
        function.removed.push_back(std::move(listed));
      } else if (key.first != 0) {
        listed.added = block.file != nullptr && block.file->added_lines.contains(key.first) &&
                       line_costs_[line.index].total.before == 0;
        lines[key.first] = std::move(listed);
      }
    }
    if (block.file != nullptr) {
      const ListedFile& file = listed_file(*block.file);
      function.local_file = file.real_path;
      function.notes = notes_on(block);
      add_source(block, file, lines);
      const auto may_have_moved = [&](const auto& entry) {
        return entry.second.total != 0 && file.may_have_moved.contains(entry.first);
      };
      if (std::ranges::any_of(lines, may_have_moved)) function.notes.emplace_back(kMayHaveMoved);
    }
    for (auto& [number, line] : lines) function.lines.push_back(std::move(line));
    return function;
  }

  /// Gives the lines their text, and adds those between them that have no cost.
  void add_source(const Block& block, const ListedFile& file,
                  std::map<std::int32_t, ListedLine>& lines) const {
    const auto placed = block.lines.upper_bound({0, INT32_MAX});
    if (placed == block.lines.end()) return;
    const std::int64_t first =
        block.start_line != 0 ? block.start_line : placed->first.first - kMargin;
    const std::int64_t last =
        std::min<std::int64_t>(block.lines.rbegin()->first.first + kMargin, std::ssize(file.lines));
    for (auto at = std::max<std::int64_t>(first, 1); at <= last; ++at) {
      const auto line = static_cast<std::int32_t>(at);
      lines.try_emplace(line, ListedLine{costs_of(view_.analysis, {}), line});
    }
    for (auto& [number, line] : lines) {
      if (number <= std::ssize(file.lines)) line.text = repair_utf8(file.lines[number - 1]);
      line.uncertain |= line.total != 0 && file.may_have_moved.contains(number);
    }
  }

  LineView view_;
  const Symbols& symbols_;
  CurrentCode& code_;
  const MayList& may_list_;
  /// Keyed by the function's name, and by the local file or else the recorded path.
  std::map<std::pair<std::string_view, std::string>, Block> blocks_;
  std::vector<PlacedCost> block_costs_{1};
  std::vector<PlacedCost> line_costs_{1};
  std::map<const PlacedFile*, ListedFile> files_;
  std::map<const std::string*, std::vector<std::string_view>> recorded_lines_;
};

}  // namespace

std::vector<std::pair<const ListedLine*, bool>> ListedFunction::all_lines() const {
  std::vector<std::pair<const ListedLine*, bool>> all;
  all.reserve(removed.size() + lines.size());
  for (const ListedLine& line : removed) all.emplace_back(&line, true);
  for (const ListedLine& line : lines) all.emplace_back(&line, false);
  std::ranges::stable_sort(all, {}, [](const auto& entry) { return entry.first->line; });
  return all;
}

Listing listing(const Analysis& analysis, const std::string& pattern, CurrentCode& code,
                const MayList& may_list) {
  Lister lister(analysis, code, may_list);
  lister.add_functions(pattern);
  Listing result{summarize(analysis), lister.functions()};
  if (result.functions.empty()) {
    throw bad_field("pattern", "no function with a cost matches " + quoted_excerpt(pattern));
  }
  return result;
}

}  // namespace emberline
