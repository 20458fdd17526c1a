#include "core/readers/perfview.h"

#include <algorithm>
#include <deque>
#include <ranges>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/text.h"
#include "core/io/xml.h"
#include "core/readers/common/trees.h"

// PerfView, a .NET profiler, saves a stack view as XML with three tables that refer to one another
// by id. A stack is a frame on top of a caller's stack:
//
//     <StackWindow><StackSource>
//       <Frames><Frame ID="0">Shop!Program.Main()</Frame></Frames>
//       <Stacks><Stack ID="0" CallerID="-1" FrameID="0"/></Stacks>
//       <Samples><Sample Time="1.000" StackID="0" Metric="5"/></Samples>
//     </StackSource></StackWindow>
//
// In a simpler form, a `Sample` has no `StackID`, and its text lists its frames, one per line and
// leaf first. PerfView's JSON is read in json/document.cc.
namespace emberline {
namespace {

/// Collects the three tables, and resolves their ids at the end.
class PerfViewXml : XmlParser {
 public:
  explicit PerfViewXml(ReadContext& context)
      : XmlParser(context.in), context_(context), held_(context.out), samples_(context, held_) {}

  void read() {
    const std::string_view head = head_of(context_.in);
    const std::size_t root = std::min(head.find("<StackWindow"), head.find("<StackSource"));
    // Other programs write a bare `StackSource` for PerfView to open.
    if (head.substr(root).starts_with("<StackWindow")) context_.out.metadata().writer = "PerfView";
    watch_memory(context_);
    parse(root, context_.warnings);
    add_samples();
  }

 private:
  struct Sample {
    /// Negative if the sample has no `StackID`. Then `stack` holds the frames from its text.
    std::int64_t stack_id;
    PerfViewSamples::Stack stack;
    Decimal metric;
    std::optional<Decimal> time;
  };

  void start(std::string_view element, XmlAttributes attributes) override {
    valid_ = true;
    const auto number = [&](std::string_view name) -> std::optional<Decimal> {
      const std::string_view text = attributes[name];
      if (text.data() == nullptr) return std::nullopt;
      const std::optional<Decimal> value = Decimal::parse(trim(text));
      valid_ = valid_ && value && value->scaled(0);
      return valid_ ? value : std::nullopt;
    };
    const auto id = [&](std::string_view name) {
      return *number(name).value_or(Decimal{-1}).scaled(0);
    };
    if (element == "Frame") {
      frame_id_ = id("ID");
    } else if (element == "Stack") {
      held_.add(32);
      stack_indexes_[id("ID")] = static_cast<std::uint32_t>(links_.size());
      held_.keep(links_, {id("CallerID"), id("FrameID")});
    } else if (element == "Sample") {
      sample_ = {id("StackID"), {}, number("Metric").value_or(Decimal{1}), number("Time")};
    }
    if (!valid_) context_.warnings.skipped("an attribute is not a number", "line", line());
  }

  void end(std::string_view element, std::string_view text) override {
    if (element == "StackSource") {
      finish();
    } else if (element == "Frame" && valid_) {
      held_.add(32);
      frames_[frame_id_] = samples_.frame(text);
    } else if (element == "Sample" && valid_) {
      std::vector<std::uint32_t> frames;
      for (std::string_view rest = trim(text); !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find('\n'));
        frames.push_back(samples_.frame(name));
        check_depth(frames.size());
        rest = trim(rest.substr(name.size()));
      }
      sample_.stack = samples_.from_leaf(frames);
      held_.keep(pending_, sample_);
    }
  }

  /// Builds the stack for each entry of `links_`. A missing frame becomes `?!?`, which is
  /// PerfView's own name for an unknown frame.
  std::vector<PerfViewSamples::Stack> link() {
    std::vector<std::uint32_t> parents;
    for (const auto& [caller, frame] : links_) {
      const auto index = stack_indexes_.find(caller);
      parents.push_back(caller < 0                      ? kNoParent
                        : index == stack_indexes_.end() ? kLostParent
                                                        : index->second);
    }
    std::vector<PerfViewSamples::Stack> stacks(parents.size());
    for (const std::uint32_t index : parents_first(parents, context_.warnings)) {
      const auto frame = frames_.find(links_[index].second);
      if (frame == frames_.end())
        context_.warnings.skipped("its frame is missing", "stack", index + 1);
      stacks[index] = samples_.push(
          parents[index] == kNoParent ? PerfViewSamples::Stack{} : stacks[parents[index]],
          frame == frames_.end() ? samples_.frame("?!?") : frame->second);
    }
    return stacks;
  }

  void add_samples() {
    const std::vector<PerfViewSamples::Stack> stacks = link();
    for (std::uint64_t number = 1; !pending_.empty(); pending_.pop_front(), ++number) {
      const Sample& sample = pending_.front();
      const auto index = stack_indexes_.find(sample.stack_id);
      if (sample.stack_id >= 0 && index == stack_indexes_.end()) {
        context_.warnings.skipped("its stack is missing", "sample", number);
      } else {
        samples_.add(sample.stack_id < 0 ? sample.stack : stacks[index->second], sample.metric,
                     sample.time);
      }
    }
  }

  ReadContext& context_;
  Holdings held_;
  PerfViewSamples samples_;

  // These describe the element that is being read.
  bool valid_ = true;
  std::int64_t frame_id_ = 0;
  Sample sample_{};

  // These map the file's ids to frame numbers, and to indexes in `links_`.
  boost::unordered_flat_map<std::int64_t, std::uint32_t> frames_;
  boost::unordered_flat_map<std::int64_t, std::uint32_t> stack_indexes_;
  /// The `CallerID` and `FrameID` of each stack.
  std::vector<std::pair<std::int64_t, std::int64_t>> links_;
  std::deque<Sample> pending_;
};

}  // namespace

PerfViewSamples::PerfViewSamples(ReadContext& context, Holdings& held)
    : context_(context), samples_(context.out), frames_(held) {
  // Reserve number 0 as the thread and process of a stack that names neither.
  frames_.number("", [] { return Entry{}; });
}

std::uint32_t PerfViewSamples::frame(std::string_view name) {
  name = trim(name);
  return frames_.number(name.empty() ? "?!?" : name, [&] {
    if (const std::optional<Owner> owner = parse_owner(name)) {
      return Entry{{}, owner->is_process, std::string(owner->name), std::string(owner->id)};
    }
    SymbolBuilder& symbols = context_.out.symbols();
    const std::size_t mark = name.find('!');
    if (mark == npos || mark == 0) return Entry{intern_location(symbols, {std::string(name)})};
    // A module's folder differs between machines, and would split a function in a comparison.
    const std::string_view module = name.substr(0, mark);
    const std::string text = std::string(base_name(module)).append(name.substr(mark));
    return Entry{intern_location(symbols, {text}, symbols.module(module))};
  });
}

PerfViewSamples::Stack PerfViewSamples::push(Stack caller, std::uint32_t frame) {
  const Entry& entry = frames_[frame];
  if (entry.location == LocationId::none) {
    (entry.is_process ? caller.process : caller.thread) = frame;
  } else {
    caller.frames = context_.out.stacks().push(caller.frames, entry.location);
  }
  return caller;
}

PerfViewSamples::Stack PerfViewSamples::from_leaf(std::span<const std::uint32_t> frames) {
  Stack stack;
  for (const std::uint32_t frame : std::views::reverse(frames)) stack = push(stack, frame);
  return stack;
}

void PerfViewSamples::add(const Stack& stack, Decimal metric, std::optional<Decimal> time) {
  samples_.set(samples_.count_metric(), 1);
  samples_.set(samples_.prefer(samples_.metric("metric", "count")), metric);
  const auto [labels, is_new] = labels_.try_emplace({stack.thread, stack.process});
  if (is_new) {
    const Entry& thread = frames_[stack.thread];
    const Entry& process = frames_[stack.process];
    labels->second =
        samples_.thread(thread.name, process_label(process.name, process.id), thread.id);
  }
  samples_.add(stack.frames, labels->second, time ? time->scaled(6) : std::nullopt);
}

bool is_perfview_xml(std::string_view head) {
  const std::size_t at = head.find("<StackSource");
  if (at == npos) return false;
  const std::string_view before = head.substr(0, at + 1);
  return trim(before.substr(before.rfind('\n') + 1)).starts_with('<') &&
         before.find("<html") == npos;
}

void read_perfview_xml(ReadContext& context) { PerfViewXml(context).read(); }

}  // namespace emberline
