#include "core/readers/perfview.h"

#include <algorithm>
#include <deque>
#include <exception>
#include <memory>
#include <ranges>

#include <boost/unordered/unordered_flat_map.hpp>
#include <expat.h>

#include "core/base/text.h"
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

/// Repairs invalid UTF-8 and replaces control characters with spaces. PerfView writes those, both
/// raw and as `&#x1;`, although XML forbids them and expat would stop there.
std::string as_legal_xml(std::string_view bytes) {
  const auto is_forbidden = [](unsigned code) {
    return code < ' ' && code != '\t' && code != '\n' && code != '\r';
  };
  std::string text = is_utf8(bytes) ? std::string(bytes) : repair_utf8(bytes);
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at, ++kept) {
    text[kept] = is_forbidden(static_cast<unsigned char>(text[at])) ? ' ' : text[at];
    if (text[at] != '&' || text.compare(at, 2, "&#") != 0) continue;
    std::string_view number = std::string_view(text).substr(at + 2, 8);
    number = number.substr(0, number.find(';'));
    const bool is_hex = number.starts_with('x');
    const auto code = parse_integer<unsigned>(number.substr(is_hex ? 1 : 0), is_hex ? 16 : 10);
    if (!code || !is_forbidden(*code)) continue;
    text[kept] = ' ';
    at += number.size() + 2;
  }
  text.resize(kept);
  return text;
}

/// Collects the three tables with expat, and resolves their ids at the end.
class XmlReader {
 public:
  explicit XmlReader(ReadContext& context)
      : context_(context),
        held_(context.out),
        samples_(context, held_),
        // UTF-16 and UTF-32 were already converted to UTF-8, so override the XML declaration.
        parser_(XML_ParserCreate("UTF-8"), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), call<&XmlReader::start, const char*, const char**>,
                          call<&XmlReader::end, const char*>);
    XML_SetCharacterDataHandler(parser_.get(), call<&XmlReader::characters, const char*, int>);
  }

  void read() {
    Input& in = context_.in;
    const std::string_view head = head_of(in);
    const std::size_t start = std::min(head.find("<StackWindow"), head.find("<StackSource"));
    // Other programs write a bare `StackSource` for PerfView to open.
    if (head.substr(start).starts_with("<StackWindow")) context_.out.metadata().writer = "PerfView";
    lines_before_ = std::ranges::count(head.substr(0, start), '\n');
    // Starting at the root element also skips any DOCTYPE, so no entity is ever defined, expanded
    // or fetched.
    in.skip(start);
    while (!finished_ && parse_some()) context_.out.check_memory();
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

  /// Forwards a callback from expat to a method. An exception must not unwind through expat's C
  /// code, so it is stored for `parse_some` to throw.
  template <auto kMethod, class... Arguments>
  static void call(void* data, Arguments... arguments) {
    auto& self = *static_cast<XmlReader*>(data);
    if (self.finished_ || self.failure_) return;
    try {
      (self.*kMethod)(arguments...);
    } catch (...) {
      self.failure_ = std::current_exception();
    }
  }

  /// Feeds expat the next piece of the input. Returns false at the end or at damage.
  bool parse_some() {
    Input& in = context_.in;
    // expat buffers an unfinished tag or comment, and scans it again with each piece. Feeding at
    // least as much as is buffered keeps the total work linear.
    const auto buffered = static_cast<std::size_t>(
        bytes_fed_ - std::max<XML_Index>(XML_GetCurrentByteIndex(parser_.get()), 0));
    if (buffered > kMaxRecord) throw too_long();
    // A piece ends at a `>`, so that `as_legal_xml` never sees half a character or reference.
    std::string_view bytes = in.peek(std::min(buffered, kMaxRecord - buffered) + 1);
    for (std::size_t seen = 0; bytes.size() > seen && bytes.find('>', seen) == npos;) {
      seen = bytes.size();
      if (seen > kMaxRecord) throw too_long();
      bytes = in.peek(std::min(2 * seen, kMaxRecord + 1));
    }
    const bool last = bytes.find('>') == npos;
    if (!last) bytes = bytes.substr(0, bytes.rfind('>') + 1);
    const std::string text = as_legal_xml(bytes);
    in.skip(bytes.size());
    bytes_fed_ += std::ssize(text);
    const XML_Status status =
        XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), last ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (status == XML_STATUS_OK || finished_) return !last;
    const std::string problem = last ? "cut short at line " + std::to_string(line())
                                     : "damaged at line " + std::to_string(line()) + " (" +
                                           XML_ErrorString(XML_GetErrorCode(parser_.get())) + ")";
    context_.warnings.incomplete("the XML is " + problem + "; the samples after that are missing");
    return false;
  }

  static Error too_long() {
    return {ErrorKind::over_limit, "it has an XML value of more than 64 MiB"};
  }
  std::uint64_t line() const { return lines_before_ + XML_GetCurrentLineNumber(parser_.get()); }

  void start(std::string_view element, const char** attributes) {
    if (++depth_ > kMaxNesting) {
      throw Error(ErrorKind::over_limit, "its XML is nested more than 10,000 levels deep");
    }
    text_.clear();
    valid_ = true;
    const auto number = [&](std::string_view name) -> std::optional<Decimal> {
      for (const char** pair = attributes; *pair != nullptr; pair += 2) {
        if (name != pair[0]) continue;
        const std::optional<Decimal> value = Decimal::parse(trim(pair[1]));
        valid_ = valid_ && value && value->scaled(0);
        return valid_ ? value : std::nullopt;
      }
      return std::nullopt;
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

  void characters(const char* text, int size) {
    if (text_.append(text, static_cast<std::size_t>(size)).size() > kMaxRecord) throw too_long();
  }

  void end(std::string_view element) {
    --depth_;
    if (element == "StackSource") {
      finished_ = true;
    } else if (element == "Frame" && valid_) {
      held_.add(32);
      frames_[frame_id_] = samples_.frame(text_);
    } else if (element == "Sample" && valid_) {
      std::vector<std::uint32_t> frames;
      for (std::string_view rest = trim(text_); !rest.empty();) {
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
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  /// The lines skipped before the root element, which expat's line numbers leave out.
  std::uint64_t lines_before_ = 0;
  XML_Index bytes_fed_ = 0;
  std::size_t depth_ = 0;
  bool finished_ = false;

  // These describe the element that is being read.
  std::string text_;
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

void read_perfview_xml(ReadContext& context) { XmlReader(context).read(); }

}  // namespace emberline
