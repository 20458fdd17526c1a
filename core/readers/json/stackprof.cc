#include <algorithm>
#include <map>
#include <span>

#include "core/readers/common/frames.h"
#include "core/readers/graph/call_graph.h"
#include "core/readers/json/format.h"

// Ruby's stackprof always writes a call graph, in which a line has its total and its self cost.
// With `raw: true` it also writes each stack: a length, that many frames from the root, and how
// often it came in a row. `raw_lines` has the same shape, with lines in place of frames.
//
//     {"mode": "wall", "interval": 1000, "gc_samples": 0,
//      "frames": {"14": {"name": "Cart#sum", "file": "cart.rb", "line": 6, "samples": 2,
//                        "total_samples": 3, "edges": {"15": 1}, "lines": {"9": [3, 2]}}, …},
//      "raw": [1, 14, 2,  2, 14, 15, 1], "raw_lines": [1, 9, 2,  2, 9, 0, 1],
//      "raw_timestamp_deltas": [1003, 998, 1001]}
namespace emberline {
namespace {

class StackprofFormat : public JsonFormat {
 public:
  explicit StackprofFormat(JsonContext& context) : context_(context), json_(context.json) {}

  // Other formats have `mode` and `frames` too, with other values.
  bool take(std::string_view key) override {
    const std::string_view text = json_.peek_text();
    if (key == "mode" &&
        (text == "wall" || text == "cpu" || text == "object" || text == "custom")) {
      mode_ = json_.text();
    } else if (key == "frames" && json_.peek() == JsonReader::Kind::object) {
      has_frames_ = true;
      json_.members([&](std::string_view id) { read_function(parse_integer(id).value_or(0)); });
    } else if (key == "interval") {
      interval_ = std::max<std::int64_t>(json_.integer().value_or(1), 1);
    } else if (key == "raw" || key == "raw_lines" || key == "raw_timestamp_deltas") {
      read_numbers(key == "raw" ? raw_ : key == "raw_lines" ? raw_lines_ : deltas_);
    } else {
      return false;
    }
    return true;
  }

  bool found() const override { return has_frames_ && !mode_.empty(); }

  void build() override {
    Metadata& metadata = out_.metadata();
    metadata.format = metadata.writer = "stackprof";
    metadata.comments.push_back("stackprof's mode: " + mode_);
    samples_.count_metric();
    if (raw_lines_.size() != raw_.size()) raw_lines_.clear();
    if (raw_lines_.empty()) metadata.line_quality = LineQuality::self_only;
    if (raw_.empty()) {
      add_call_graph();
    } else {
      add_stacks();
    }
    if (mode_ == "object") {
      const std::size_t objects = samples_.prefer(samples_.metric("alloc_objects", "count"));
      std::vector<std::vector<std::int64_t>>& values = out_.samples().values;
      std::ranges::transform(values[0], values[objects].begin(), [&](std::int64_t count) {
        return checked_multiply(count, interval_);
      });
    }
  }

 private:
  struct RubyFunction {
    FrameText text;
    std::int64_t self = 0;
    std::int64_t total = 0;
    /// The callees by id, with how often each was seen. That counts each level of a recursion.
    std::vector<std::pair<std::int64_t, std::int64_t>> edges;
    /// These are parallel: each line that has a self cost, and what of that no sample has yet.
    std::vector<std::int32_t> lines;
    std::vector<std::int64_t> line_costs;
    std::map<std::int32_t, LocationId> locations;
    std::uint32_t number = 0;
  };

  std::int64_t count() { return std::max<std::int64_t>(json_.integer().value_or(0), 0); }

  void read_numbers(std::vector<std::int64_t>& all) {
    if (!json_.enter(JsonReader::Kind::array)) return;
    for (std::vector<std::int64_t> some; json_.next_integers(some, 0, -1);) {
      context_.held.add(bytes_of(some));
      all.insert(all.end(), some.begin(), some.end());
    }
  }

  void read_function(std::int64_t id) {
    RubyFunction function;
    Holdings& held = context_.held;
    held.add(2 * sizeof(RubyFunction));
    json_.members([&](std::string_view key) {
      if (key == "name") function.text.name = held.text(json_.text());
      if (key == "file") function.text.file = held.text(json_.text());
      if (key == "line") function.text.start_line = line_number(json_.integer());
      if (key == "samples") function.self = count();
      if (key == "total_samples") function.total = count();
      if (key == "edges") {
        json_.members([&](std::string_view callee) {
          held.keep(function.edges, {parse_integer(callee).value_or(0), count()});
        });
      }
      if (key == "lines") json_.members([&](std::string_view line) { read_line(function, line); });
    });
    // `<cfunc>` and `<internal:numeric>` are no files.
    if (function.text.file.starts_with('<')) function.text = {function.text.name};
    if (function.text.name == "(garbage collection)") function.text.flags = kGcFrame;
    functions_[id] = std::move(function);
  }

  void read_line(RubyFunction& function, std::string_view line) {
    std::int64_t self = 0;
    json_.items([&] { self = count(); });
    if (self == 0) return;
    context_.held.keep(function.lines, line_number(parse_integer(line)));
    context_.held.keep(function.line_costs, self);
  }

  LocationId location_of(RubyFunction& function, std::int32_t line) {
    if (function.text.file.empty()) line = 0;
    LocationId& location = function.locations[line];
    if (location != LocationId::none) return location;
    FrameText text = function.text;
    text.line = line;
    return location = intern_location(out_.symbols(), text);
  }

  /// Shares `count` samples out among a function's lines, in proportion to what each still lacks.
  template <class Add>
  void share_among_lines(RubyFunction& function, std::int64_t count, Add add) {
    throw_if_stopped(context_.read.stop);
    std::int64_t lacking = 0;
    for (const std::int64_t cost : function.line_costs) lacking = saturating_add(lacking, cost);
    const std::int64_t placed = std::min(count, lacking);
    const std::vector<std::int64_t> parts = apportion(placed, function.line_costs);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (parts[i] == 0) continue;
      function.line_costs[i] = std::max<std::int64_t>(function.line_costs[i] - parts[i], 0);
      add(location_of(function, function.lines[i]), parts[i]);
    }
    if (count > placed) add(location_of(function, 0), count - placed);
  }

  void add_call_graph() {
    RecordedGraph graph;
    for (auto& [id, function] : functions_) function.number = graph.function_count++;
    for (auto& entry : functions_) {
      RubyFunction& function = entry.second;
      share_among_lines(function, function.self, [&](LocationId location, std::int64_t cost) {
        graph.selves.push_back({function.number, location, {cost}});
      });
      graph.totals.push_back({function.number, {function.total}});
      for (const auto& [id, seen] : function.edges) {
        const auto callee = functions_.find(id);
        if (callee == functions_.end()) continue;
        graph.calls.push_back({function.number,
                               callee->second.number,
                               location_of(function, 0),
                               {std::min({seen, function.total, callee->second.total})}});
      }
    }
    estimate_stacks(graph, context_.read);
  }

  void add_stacks() {
    // The timer of CPU time can tick more slowly than asked, so only wall time can be told.
    if (mode_ == "wall" && !deltas_.empty())
      wall_ = samples_.prefer(samples_.metric("wall", "nanoseconds"));
    for (std::size_t at = 0; at < raw_.size();) {
      const auto depth = static_cast<std::uint64_t>(raw_[at++]);
      if (depth >= raw_.size() - at || raw_[at + depth] < 0)
        return context_.read.warnings.incomplete(
            "its list of stacks is damaged or cut short; the rest is missing");
      check_depth(depth);
      add_stack(at, depth, raw_[at + depth]);
      at += depth + 1;
    }
  }

  void add_stack(std::size_t first, std::size_t depth, std::int64_t repeats) {
    StackId stack = StackId::empty;
    const auto add = [&](LocationId leaf, std::int64_t times) {
      add_samples(out_.stacks().push(stack, leaf), times);
    };
    for (std::size_t at = first; at < first + depth; ++at) {
      const auto function = functions_.find(raw_[at]);
      if (function == functions_.end()) {
        next_delta_ += std::min<std::size_t>(repeats, deltas_.size() - next_delta_);
        return context_.read.warnings.skipped("its frame is missing", "number of `raw`", at + 1);
      }
      if (raw_lines_.empty() && at + 1 == first + depth)
        return share_among_lines(function->second, repeats, add);
      stack = out_.stacks().push(
          stack,
          location_of(function->second, raw_lines_.empty() ? 0 : line_number(raw_lines_[at])));
    }
    add_samples(stack, repeats);
  }

  /// A delta is the time since the sample before, in microseconds.
  void add_samples(StackId stack, std::int64_t times) {
    for (; times > 0 && next_delta_ < deltas_.size(); --times) {
      const std::int64_t length =
          checked_multiply(std::max<std::int64_t>(deltas_[next_delta_++], 0), 1000);
      samples_.set(0, 1);
      if (wall_) samples_.set(*wall_, length);
      samples_.add(stack, LabelSetId::empty, std::exchange(now_, checked_add(now_, length)));
    }
    if (times == 0) return;
    if (wall_)
      context_.read.warnings.incomplete("its last samples have no times, so `wall` lacks them");
    samples_.set(0, times);
    samples_.add(stack);
  }

  JsonContext& context_;
  JsonReader& json_;
  ProfileBuilder& out_ = context_.read.out;
  SampleWriter& samples_ = context_.samples;
  std::string mode_;
  bool has_frames_ = false;
  std::int64_t interval_ = 1;
  std::map<std::int64_t, RubyFunction> functions_;
  std::vector<std::int64_t> raw_;
  std::vector<std::int64_t> raw_lines_;
  std::vector<std::int64_t> deltas_;
  std::optional<std::size_t> wall_;
  std::size_t next_delta_ = 0;
  std::int64_t now_ = 0;
};

}  // namespace

std::unique_ptr<JsonFormat> stackprof_format(JsonContext& context) {
  return std::make_unique<StackprofFormat>(context);
}

}  // namespace emberline
