#include "core/reports/samples.h"

#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/model/units.h"
#include "core/reports/rows.h"
#include "core/view/label_filter.h"

namespace emberline {
namespace {

/// A page ends early once its stacks hold this many frames.
constexpr std::size_t kMostFrames = 200'000;

/// Calls `visit(sample, frames)`, with the leaf first, for each sample of one page. Returns the
/// offset of the next page, if there is one.
template <class Visit>
std::optional<std::uint32_t> for_page(const Analysis& analysis, const PageOptions& options,
                                      Visit visit) {
  const FrameTree& tree = analysis.tree();
  std::uint32_t room = std::clamp(options.limit, 1U, kLongestPage);
  std::size_t frame_count = 0;
  std::vector<FrameId> frames;
  analysis.start_page();
  for (std::uint32_t s = options.offset; s < analysis.profile().samples.size(); ++s) {
    if (!analysis.keeps(s)) continue;
    if (room-- == 0 || frame_count >= kMostFrames || analysis.is_page_full()) return s;
    throw_if_stopped(analysis.stop());
    frames.clear();
    for (NodeId node = analysis.node_of(s); node != NodeId::root; node = tree.parent[node]) {
      frames.push_back(tree.frame[node]);
    }
    frame_count += frames.size();
    visit(s, frames);
  }
  return std::nullopt;
}

std::vector<SampleLabel> labels_of(const Analysis& analysis, const LabelUnits& units,
                                   std::size_t sample) {
  const StringPool& strings = analysis.symbols().strings;
  std::vector<SampleLabel> labels;
  for (const Label& label : analysis.labels(analysis.profile().samples.labels[sample])) {
    SampleLabel& out = labels.emplace_back(
        SampleLabel{std::string(strings[label.key]), std::string(strings[label.text])});
    analysis.count_copied_text(out.key.size() + out.text.size());
    if (!label.is_number()) continue;
    out.text = format_value(static_cast<double>(label.number), units.of(label.key));
    out.number = label.number;
    if (label.unit != StringId::empty) out.unit = strings[label.unit];
  }
  std::ranges::stable_sort(labels, {}, [](const SampleLabel& label) {
    return std::pair<bool, std::string_view>(label.number.has_value(), label.key);
  });
  return labels;
}

/// `frames` are the frames of one location, innermost first. The first one's id becomes its id.
RawLocation raw_location(const Analysis& analysis, std::span<const FrameId> frames) {
  const Symbols& symbols = analysis.symbols();
  const Location& location = symbols.location_of(frames[0]);
  RawLocation out{index_of(frames[0]), hex(location.address), index_of(location.mapping)};
  const auto text = [&](StringId id) {
    analysis.count_copied_text(symbols.strings[id].size());
    return std::string(symbols.strings[id]);
  };
  for (const FrameId id : frames) {
    const Frame& frame = symbols.frames[id];
    if (frame.function == FunctionId::unknown) continue;
    const Function& function = symbols.functions[frame.function];
    out.lines.push_back({text(function.name), text(function.system_name), text(frame.file),
                         frame.line, frame.column, function.start_line});
  }
  return out;
}

}  // namespace

Traces traces(const Analysis& analysis, const PageOptions& options) {
  const LabelUnits units(analysis.profile());
  const MetricValues values = analysis.values(analysis.metric_index());
  const MetricValues counts = analysis.values(0);
  Traces page{summarize(analysis)};
  page.next = for_page(analysis, options, [&](std::size_t s, const std::vector<FrameId>& frames) {
    if (frames.empty()) return;
    Weight weight = values.weight(s);
    if (analysis.view().mean) weight.count = counts.value(s);
    Trace& trace =
        page.traces.emplace_back(Trace{figure_of(weight), labels_of(analysis, units, s)});
    for (const FrameId frame : frames) {
      trace.frames.push_back({place_of(analysis, analysis.rows().of(frame)),
                              (analysis.tree().flags[frame] & kInlinedFrame) != 0});
    }
    if (analysis.view().invert) std::ranges::reverse(trace.frames);
  });
  return page;
}

Raw raw(const Analysis& analysis, const PageOptions& options) {
  const LabelUnits units(analysis.profile());
  const Symbols& symbols = analysis.symbols();
  const std::vector<MetricValues> metrics = analysis.all_values();
  Raw page;
  std::map<FrameId, RawLocation> locations;
  page.next = for_page(analysis, options, [&](std::size_t s, std::span<const FrameId> frames) {
    RawSample& sample =
        page.samples.emplace_back(RawSample{.labels = labels_of(analysis, units, s)});
    for (const MetricValues& metric : metrics) sample.values.push_back(metric.value(s));
    while (!frames.empty()) {
      std::size_t count = 1;
      // Going from the leaf, the frames of one location have falling ids. If the id does not fall,
      // the location has called itself, and a new entry of the stack begins.
      while (count < frames.size() && frames[count] < frames[count - 1] &&
             symbols.frames[frames[count]].location == symbols.frames[frames[0]].location) {
        ++count;
      }
      sample.locations.push_back(index_of(frames[0]));
      if (!locations.contains(frames[0])) {
        locations[frames[0]] = raw_location(analysis, frames.first(count));
      }
      frames = frames.subspan(count);
    }
  });
  for (auto& [id, location] : locations) page.locations.push_back(std::move(location));
  return page;
}

}  // namespace emberline
