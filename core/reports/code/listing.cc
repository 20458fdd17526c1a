#include "core/reports/code/listing.h"

#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/reports/rows.h"
#include "core/view/frame_matcher.h"

namespace emberline {
namespace {

/// How many lines are shown after a function's last cost, and before its first if its start is
/// unknown.
constexpr std::int64_t kMargin = 5;
constexpr std::size_t kMostLines = 2'000'000;

/// The rows, at line granularity, of one function in one file.
struct Block {
  /// An index into `Lister::block_costs_`.
  std::uint32_t index = 0;
  StringId file{};
  std::int32_t start_line = 0;
  /// Maps a line number to an index into `Lister::line_costs_`.
  std::map<std::int32_t, std::uint32_t> lines;
};

/// Sums the costs of the matching functions and of their lines, then joins them with source text.
class Lister {
 public:
  Lister(const Analysis& analysis, const std::string& pattern)
      : analysis_(analysis.at(Granularity::lines)),
        block_of_(analysis_.rows().size()),
        line_of_(analysis_.rows().size()) {
    const Rows& rows = analysis_.rows();
    const Symbols& symbols = rows.symbols();
    FrameMatcher matcher(symbols, pattern, "pattern");
    // In both tables of costs, index 0 collects the rows that do not match.
    std::uint32_t lines = 1;
    for (const RowId id : rows.all()) {
      const Identity& identity = rows.identity(id);
      if (identity.name == StringId::empty || !matcher.text(identity.name)) continue;
      Block& block = blocks_[{symbols.strings[identity.name], symbols.strings[identity.file]}];
      if (block.index == 0) block = {static_cast<std::uint32_t>(blocks_.size()), identity.file};
      const Function& function = symbols.function_of(rows.example(id));
      if (function.file == symbols.frames[rows.example(id)].file && function.start_line != 0 &&
          (block.start_line == 0 || function.start_line < block.start_line)) {
        block.start_line = function.start_line;
      }
      const auto [line, is_new] = block.lines.try_emplace(identity.line, lines);
      lines += is_new ? 1 : 0;
      block_of_[id] = block.index;
      line_of_[id] = line->second;
    }
    const Weights& weights = analysis_.weights();
    block_costs_ =
        costs_by(weights, blocks_.size() + 1, [&](FrameId f) { return block_of_[rows.of(f)]; });
    line_costs_ = costs_by(weights, lines, [&](FrameId f) { return line_of_[rows.of(f)]; });
  }

  std::vector<ListedFunction> functions(const ReadSource& read) {
    std::map<StringId, std::optional<SourceText>> sources{{StringId::empty, std::nullopt}};
    std::vector<ListedFunction> listed;
    std::size_t count = 0;
    for (auto& [names, block] : blocks_) {
      throw_if_stopped(analysis_.stop());
      std::erase_if(block.lines, [&](const auto& line) {
        return !is_listed(analysis_.view(), line_costs_[line.second]);
      });
      if (block.lines.empty()) continue;
      if (!sources.contains(block.file)) sources[block.file] = read(block.file);
      const std::optional<SourceText>& source = sources[block.file];
      listed.push_back({costs_of(analysis_, block_costs_[block.index]), std::string(names.first),
                        std::string(names.second),
                        source ? std::optional(source->path) : std::nullopt, lines(block, source)});
      count += listed.back().lines.size();
      if (count > kMostLines) {
        throw Error(ErrorKind::over_limit,
                    "the listing has more than 2 million lines; match fewer functions", "pattern");
      }
    }
    return listed;
  }

 private:
  std::vector<ListedLine> lines(const Block& block, const std::optional<SourceText>& source) const {
    std::map<std::int32_t, ListedLine> lines;
    for (const auto& [line, index] : block.lines) {
      if (line != 0) lines[line] = {costs_of(analysis_, line_costs_[index]), line};
    }
    if (source && !lines.empty()) {
      const std::int64_t lowest = lines.begin()->first;
      const std::int64_t first = block.start_line != 0 ? block.start_line : lowest - kMargin;
      const std::int64_t last =
          std::min(lines.rbegin()->first + kMargin, std::ssize(source->lines));
      for (auto at = std::max<std::int64_t>(first, 1); at <= last; ++at) {
        const auto line = static_cast<std::int32_t>(at);
        lines.try_emplace(line, ListedLine{costs_of(analysis_, {}), line});
      }
    }
    std::vector<ListedLine> in_order;
    for (auto& [number, line] : lines) {
      if (source && number <= std::ssize(source->lines)) line.text = source->lines[number - 1];
      in_order.push_back(std::move(line));
    }
    return in_order;
  }

  Analysis analysis_;
  /// Keyed by function name and recorded path, which is the order of the listing.
  std::map<std::pair<std::string_view, std::string_view>, Block> blocks_;
  Column<RowId, std::uint32_t> block_of_;
  Column<RowId, std::uint32_t> line_of_;
  std::vector<Cost> block_costs_;
  std::vector<Cost> line_costs_;
};

}  // namespace

Listing listing(const Analysis& analysis, const std::string& pattern, const ReadSource& read) {
  Listing result{summarize(analysis), Lister(analysis, pattern).functions(read)};
  if (result.functions.empty()) {
    throw bad_field("pattern", "no function with a cost matches " + quoted_excerpt(pattern));
  }
  return result;
}

}  // namespace emberline
