#include <algorithm>
#include <map>
#include <unordered_map>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/text.h"
#include "core/reports/summary.h"
#include "core/view/costs.h"
#include "core/writers/merged_stacks.h"
#include "core/writers/output.h"

namespace emberline {
namespace {

/// A line of a function.
struct Site {
  RowId function{};
  StringId file{};
  std::int32_t line = 0;

  auto operator<=>(const Site&) const = default;
};

struct SiteCosts {
  Weight self;
  /// The cost of the calls made from this line, by callee.
  std::map<RowId, Weight> calls;
};

/// Sums the costs of every line. Programs that read this format add up a function's calls to get
/// its total. So, as in pprof's graph, a sample counts once for a call however often that recurs,
/// and a function's calls to itself are left out.
std::map<Site, SiteCosts> site_costs(const Analysis& analysis) {
  const FrameTree& tree = analysis.tree();
  const Weights& weights = analysis.weights();
  const Rows& rows = analysis.rows();
  std::map<Site, SiteCosts> sites;
  Column<FrameId, SiteCosts*> by_frame(analysis.symbols().frames.size());
  const auto costs_at = [&](FrameId id) -> SiteCosts& {
    const Frame& frame = analysis.symbols().frames[id];
    if (by_frame[id] == nullptr) by_frame[id] = &sites[{rows.of(id), frame.file, frame.line}];
    return *by_frame[id];
  };
  struct Call {
    Weight weight;
    NodeId counted_until{};
  };
  boost::unordered_flat_map<std::pair<SiteCosts*, RowId>, Call> calls;

  if (weights.self(NodeId::root).width() != 0) sites[{}].self = weights.self(NodeId::root);
  for_each_weighed_node(weights, [&](NodeId node, const Weight& total) {
    costs_at(tree.frame[node]).self += weights.self(node);
    const NodeId parent = tree.parent[node];
    const RowId callee = rows.of(tree.frame[node]);
    if (parent == NodeId::root || rows.of(tree.frame[parent]) == callee) return;
    Call& call = calls[{&costs_at(tree.frame[parent]), callee}];
    if (node < call.counted_until) return;
    call.weight += total;
    call.counted_until = tree.end[node];
  });
  for (const auto& [key, call] : calls) key.first->calls[key.second] = call.weight;
  return sites;
}

/// Implements the format's name compression: a name is written as `(7) text` the first time, and as
/// `(7)` after that. Objects, files and functions are numbered separately.
class Names {
 public:
  std::string operator()(std::string_view text) {
    const auto [entry, is_new] = ids_.try_emplace(std::string(text), ids_.size() + 1);
    if (!is_new) return fmt::format("({})", entry->second);
    return fmt::format("({}) {}", entry->second, trim(text).empty() ? "???" : printable(text));
  }

 private:
  std::unordered_map<std::string, std::size_t> ids_;
};

class CallgrindWriter {
 public:
  CallgrindWriter(const Analysis& analysis, const Sink& sink)
      : analysis_(analysis),
        rows_(analysis.rows()),
        symbols_(analysis.symbols()),
        comparison_(summarize(analysis).comparison),
        out_(sink, analysis.stop()) {}

  void write() {
    write_header();
    std::optional<RowId> function;
    StringId file{};
    for (const auto& [site, costs] : site_costs(analysis_)) {
      if (site.function != function) {
        function = site.function;
        file = rows_.identity(site.function).file;
        out_.write("\n");
        name_function("", site.function);
      }
      // `fi=` switches to the file of inlined code without leaving the function.
      if (site.file != file) out_.print("fi={}\n", files_(symbols_.strings[site.file]));
      file = site.file;
      const std::int32_t line = std::max(site.line, 0);
      out_.print("{} {}\n", line, columns(costs.self));
      for (const auto& [callee, weight] : costs.calls) {
        name_function("c", callee);
        // Samples do not count calls, so each call is given a count of 1. With 0, programs that
        // read the file would take the cost as self cost.
        const std::int32_t start = symbols_.function_of(rows_.example(callee)).start_line;
        out_.print("calls=1 {}\n{} {}\n", std::max(start, 0), line, columns(weight));
      }
    }
    out_.print("\ntotals: {}\n", columns(analysis_.weights().total(NodeId::root)));
    out_.flush();
  }

 private:
  std::string columns(const Weight& weight) const {
    return comparison_ ? fmt::format("{} {}", weight.after, weight.before)
                       : fmt::to_string(weight.after);
  }

  void write_header() {
    const Metric& metric = analysis_.metric();
    std::string event = metric.name;
    std::ranges::replace_if(event, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    if (event.empty() || std::isalpha(event[0]) == 0) event = "cost" + event;
    std::vector<std::string> events{event};
    if (comparison_) events = {event + "_after", event + "_before"};
    const std::string unit =
        printable(metric.unit) + (metric.scale == 1 ? "" : fmt::format("/{}", metric.scale));

    out_.write("# callgrind format\nversion: 1\ncreator: Emberline\npositions: line\n");
    for (const std::string& name : events) out_.print("event: {0} : {0} ({1})\n", name, unit);
    out_.print("events: {}\n", join(events, " "));
  }

  /// Writes a function's object, file and name. `prefix` is `c` for the target of a call.
  void name_function(std::string_view prefix, RowId id) {
    const Mapping& mapping = symbols_.mappings[symbols_.location_of(rows_.example(id)).mapping];
    out_.print("{0}ob={1}\n{0}fl={2}\n{0}fn={3}\n", prefix,
               objects_(symbols_.strings[mapping.file]),
               files_(symbols_.strings[rows_.identity(id).file]),
               functions_(id == RowId::root ? kNoStack : rows_.name(id)));
  }

  const Analysis& analysis_;
  const Rows& rows_;
  const Symbols& symbols_;
  bool comparison_;
  Output out_;
  Names objects_;
  Names files_;
  Names functions_;
};

}  // namespace

void write_callgrind(const Analysis& analysis, const Sink& sink) {
  CallgrindWriter(analysis.at(Granularity::filefunctions), sink).write();
}

}  // namespace emberline
