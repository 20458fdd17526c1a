#include "core/view/row_steps.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/view/frame_matcher.h"
#include "core/view/identity.h"

namespace emberline {
namespace {

using FrameMarks = Column<FrameId, std::uint8_t>;

std::optional<std::uint64_t> parse_row_address(std::string_view text) {
  if (text.starts_with("0x")) text.remove_prefix(2);
  std::uint64_t address = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), address, 16);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return address;
}

/// Tests recorded paths against a path of an `ExactRow`, once for each distinct string. As in
/// `Rows`, all spellings of a path are equal.
class SamePath {
 public:
  SamePath(const StringPool& strings, const std::optional<std::string>& wanted)
      : strings_(strings), known_(wanted ? strings.size() : 0) {
    if (wanted) wanted_ = cleaned_path(*wanted);
  }

  bool operator()(StringId path) {
    if (!wanted_) return true;
    if (!known_[path]) known_[path] = cleaned_path(strings_[path]) == *wanted_;
    return *known_[path];
  }

 private:
  const StringPool& strings_;
  std::optional<std::string> wanted_;
  Column<StringId, std::optional<bool>> known_;
};

FrameMarks frames_of_row(const Symbols& symbols, const ExactRow& row) {
  const auto fits = [](const auto& wanted, const auto& value) {
    return !wanted || *wanted == value;
  };
  SamePath is_defined_in(symbols.strings, row.defined_in);
  SamePath is_in_file(symbols.strings, row.file);
  const auto address = row.address ? parse_row_address(*row.address) : std::nullopt;
  FrameMarks marks{0};
  for (const FrameId id : ids(symbols.frames, 1)) {
    const Frame& frame = symbols.frames[id];
    const Function& function = symbols.function_of(id);
    const Location& location = symbols.location_of(id);
    marks.add(fits(row.name, symbols.strings[function.name]) && fits(row.line, frame.line) &&
              fits(row.column, frame.column) && fits(address, location.address) &&
              fits(row.start_line, function.start_line) &&
              fits(row.binary, symbols.strings[symbols.mappings[location.mapping].file]) &&
              is_defined_in(function.file) && is_in_file(frame.file));
  }
  return marks;
}

/// Whether each sample that is not dropped has a marked frame.
SampleMarks samples_through(const Draft& draft, const FrameMarks& marks) {
  Column<NodeId, std::uint8_t> seen(draft.parent.size());
  for (const NodeId node : ids(seen, 1)) {
    seen[node] = seen[draft.parent[node]] | marks[draft.frame[node]];
  }
  SampleMarks through;
  through.reserve(draft.sample_node.size());
  for (const NodeId node : draft.sample_node) {
    through.push_back(node == Draft::kDropped ? 0 : seen[node]);
  }
  return through;
}

bool chooses_samples(RowAction action) {
  return action == RowAction::focus || action == RowAction::ignore;
}

void drop_samples(Draft& draft, RowAction action, const SampleMarks& through) {
  for (std::size_t s = 0; s < through.size(); ++s) {
    if ((through[s] != 0) == (action == RowAction::ignore)) draft.sample_node[s] = Draft::kDropped;
  }
}

}  // namespace

void check_row_filters(const std::vector<RowFilter>& filters) {
  for (std::size_t i = 0; i < filters.size(); ++i) {
    const std::string field = fmt::format("view.rowFilters[{}]", i);
    const ExactRow& row = filters[i].row;
    if (row == ExactRow{}) throw bad_field(field, "a row needs a name, a file or another part");
    if (row.address && !parse_row_address(*row.address)) {
      throw bad_field(field, quoted_excerpt(*row.address) + " is not a hexadecimal address");
    }
  }
}

RowSteps plan_row_steps(const Draft& shaped, const std::vector<RowFilter>& filters,
                        const std::stop_token& stop) {
  RowSteps steps;
  for (const RowFilter& filter : filters) {
    throw_if_stopped(stop);
    const FrameMarks marks = frames_of_row(*shaped.symbols, filter.row);
    if (std::ranges::count(marks, 1) == 0) {
      steps.warnings.push_back(matched_nothing(row_filter_text(filter)));
    }
    const bool is_shown = std::ranges::count(samples_through(shaped, marks), 1) > 0;
    (is_shown ? steps.late : steps.early).push_back(filter);
  }
  return steps;
}

void apply_early(Draft& draft, const RowFilter& filter, const Stacks& recorded) {
  const Symbols& symbols = *recorded.symbols;
  if (!chooses_samples(filter.action)) {
    apply_late(draft, filter, FrameId{ids(symbols.frames).last});
    return;
  }
  const FrameMarks marks = frames_of_row(symbols, filter.row);
  Column<LocationId, std::uint8_t> matches(symbols.locations.size());
  for (const FrameId id : ids(marks, 1)) matches[symbols.frames[id].location] |= marks[id];
  drop_samples(draft, filter.action, recorded.samples_through(matches));
}

void apply_late(Draft& draft, const RowFilter& filter, FrameId first_synthetic) {
  const FrameMarks marks = frames_of_row(*draft.symbols, filter.row);
  if (chooses_samples(filter.action) || filter.action == RowAction::show_from) {
    drop_samples(draft, filter.action, samples_through(draft, marks));
  }
  if (chooses_samples(filter.action)) return;
  draft.rewrite([&](FrameId caller, FrameId frame) {
    bool is_removed = marks[caller] != 0;
    if (filter.action == RowAction::hide) {
      is_removed = marks[frame] != 0 || (frame == caller && frame >= first_synthetic);
    } else if (filter.action == RowAction::show_from) {
      is_removed = caller == FrameId::none && marks[frame] == 0;
    }
    return is_removed ? FrameId::none : frame;
  });
}

}  // namespace emberline
