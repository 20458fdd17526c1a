#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "core/native/object_file.h"
#include "core/readers/apple/apple.h"
#include "core/readers/apple/xml_rows.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"

// `xctrace export` writes a row for each sample. Any element has an `id` the first time, and is
// only a `ref` to that afterwards. Ids count up, and are shared by all tags. Stacks are leaf first.
//
//     <row><sample-time id="1" fmt="00:00.071">71359086</sample-time>
//       <thread id="2" fmt="main  0x84c1 (app, pid: 7)"><tid id="3">33985</tid>
//         <process id="4" fmt="app (7)">…</process></thread>
//       <thread-state id="8">Running</thread-state><weight id="9">1000000</weight>
//       <backtrace id="10"><frame id="11" name="sum" addr="0x1001">
//         <binary id="12" name="app" UUID="…" load-addr="0x1000" path="/app"/>
//         <source line="9"><path id="13">/src/a.c</path></source></frame></backtrace></row>
//     <row><sample-time id="14">72358209</sample-time><thread ref="2"/>…<backtrace ref="10"/></row>
namespace emberline {
namespace {

/// What an element stands for, which is all that is kept of it.
class Meaning {
 public:
  enum class Kind : std::uint8_t {
    /// The element was in a damaged row.
    lost,
    none,
    time,
    weight,
    cycles,
    thread,
    state,
    stack,
    frame,
    binary,
    path,
    process,
    tid
  };

  Meaning() = default;
  /// The value is a number or an id of the profile. It must fit 60 bits.
  Meaning(Kind kind, std::uint64_t value) : bits_(value << 4 | static_cast<std::uint8_t>(kind)) {}
  template <class Id>
  static Meaning of(Kind kind, Id id) {
    return {kind, index_of(id)};
  }

  Kind kind() const { return static_cast<Kind>(bits_ & 15); }
  template <class T = std::int64_t>
  T value() const {
    return static_cast<T>(bits_ >> 4);
  }

 private:
  std::uint64_t bits_ = 0;
};
using Kind = Meaning::Kind;

Kind kind_of_element(std::string_view element) {
  using enum Meaning::Kind;
  constexpr std::array<std::pair<std::string_view, Kind>, 12> kElements{
      {{"sample-time", time},
       {"backtrace", stack},
       {"tagged-backtrace", stack},
       {"frame", frame},
       {"binary", binary},
       {"path", path},
       {"thread", thread},
       {"thread-state", state},
       {"weight", weight},
       {"cycle-weight", cycles},
       {"process", process},
       {"tid", tid}}};
  const auto* const known =
      std::ranges::find(kElements, element, [](const auto& row) { return row.first; });
  return known == kElements.end() ? none : known->second;
}

/// Returns `main` for `main  0x84c1 (app, pid: 7)` or `main (0x84c1) (app, pid: 7)`.
std::string_view thread_name_in(std::string_view text) {
  text = text.substr(0, text.rfind("0x", last_group(text)));
  return trim(text.ends_with('(') ? text.substr(0, text.size() - 1) : text);
}

class XctraceReader {
 public:
  explicit XctraceReader(ReadContext& context) : context_(context) {}

  void read() {
    watch_memory(context_);
    while (const XmlElement* row = rows_.next()) read_row(*row);
    out_.metadata().writer = "Instruments";
    if (!has_stacks_ && context_.warnings.list().empty()) {
      throw bad_input(
          "it is an export of Instruments with no stacks; record with the template Time Profiler, "
          "and export the table whose schema is time-profile");
    }
    if (rows_.tables() > 1) {
      context_.warnings.note(fmt::format(
          "it holds {} runs or tables, which are added up; to see one, export it alone, with "
          "`run[@number=\"1\"]` in the xpath",
          rows_.tables()));
    }
  }

 private:
  struct Binary {
    MappingId mapping{};
    std::uint64_t load_address = 0;
  };
  struct Row {
    std::optional<std::int64_t> time;
    std::optional<std::int64_t> weight;
    std::optional<std::int64_t> cycles;
    LabelSetId thread{};
    StringId state{};
    StackId stack{};
    bool is_damaged = false;
  };

  /// Visits the elements in the order of their text.
  void read_row(const XmlElement& row) {
    row_ = {};
    for (const XmlElement* element = row.first_node(); element != nullptr;) {
      if (const std::string_view ref = attribute_of(*element, "ref"); !ref.empty()) {
        refer_to(ref);
      } else if (start(*element); element->first_node() != nullptr) {
        element = element->first_node();
        continue;
      } else {
        end(*element);
      }
      while (element->next_sibling() == nullptr && element->parent() != &row)
        end(*(element = element->parent()));
      element = element->next_sibling();
    }
    add_sample();
  }

  void start(const XmlElement& element) {
    const Kind kind = kind_of_element(name_of(element));
    if (kind == Kind::stack) frames_.clear();
    if (kind == Kind::frame) start_frame(element);
    if (kind == Kind::binary) add_binary(element);
    if (kind == Kind::thread) thread_name_ = thread_name_in(attribute_of(element, "fmt"));
    if (kind == Kind::process) process_ = symbols_.string(attribute_of(element, "fmt"));
    if (name_of(element) == "source")
      frame_.line = line_number(parse_integer(attribute_of(element, "line")));
  }

  void refer_to(std::string_view ref) {
    const auto id = parse_integer<std::uint64_t>(ref).value_or(UINT64_MAX);
    if (id < meanings_.size() && meanings_[id].kind() != Kind::lost) return use(meanings_[id]);
    row_.is_damaged = true;
  }

  void end(const XmlElement& element) {
    const Meaning meaning = meaning_of(kind_of_element(name_of(element)), text_of(element));
    const auto id = parse_integer<std::uint64_t>(attribute_of(element, "id")).value_or(0);
    use(meaning);
    // Ids count up, so a leap would only waste memory.
    constexpr std::uint64_t kLongestLeap = 1 << 20;
    if (id > meanings_.size() + kLongestLeap) return;
    for (; meanings_.size() <= id; held_.add(sizeof(Meaning))) meanings_.emplace_back();
    meanings_[id] = meaning;
  }

  Meaning meaning_of(Kind kind, std::string_view text) {
    switch (kind) {
      case Kind::lost:
      case Kind::none:
        return {kind, 0};
      case Kind::state:
      case Kind::path:
        return Meaning::of(kind, symbols_.string(text));
      case Kind::process:
        return Meaning::of(kind, process_);
      case Kind::binary:
        return {kind, binaries_.size() - 1};
      case Kind::frame:
        return Meaning::of(kind, finish_frame());
      case Kind::stack:
        return Meaning::of(kind, out_.stacks().from_leaf(frames_));
      case Kind::thread:
        return Meaning::of(kind, samples_.thread(thread_name_, std::string(strings_[process_]),
                                                 std::to_string(tid_)));
      default:
        const auto number = parse_integer<std::uint64_t>(trim(text)).value_or(UINT64_MAX);
        if (number >> 60 == 0) return {kind, number};
        row_.is_damaged = true;
        return {};
    }
  }

  /// Gives an element's meaning to the element around it.
  void use(Meaning meaning) {
    switch (meaning.kind()) {
      case Kind::lost:
      case Kind::none:
        break;
      case Kind::time:
        row_.time = meaning.value();
        break;
      case Kind::weight:
        row_.weight = meaning.value();
        break;
      case Kind::cycles:
        row_.cycles = meaning.value();
        break;
      case Kind::thread:
        row_.thread = meaning.value<LabelSetId>();
        break;
      case Kind::state:
        row_.state = meaning.value<StringId>();
        break;
      case Kind::stack:
        row_.stack = meaning.value<StackId>();
        has_stacks_ = true;
        break;
      case Kind::frame:
        frames_.push_back(meaning.value<LocationId>());
        if (frames_.size() > kMaxStackDepth) check_depth(frames_.size());
        break;
      case Kind::binary:
        binary_ = binaries_[meaning.value()];
        break;
      case Kind::path:
        frame_.file = strings_[meaning.value<StringId>()];
        break;
      case Kind::process:
        process_ = meaning.value<StringId>();
        break;
      case Kind::tid:
        tid_ = meaning.value();
        break;
    }
  }

  void add_binary(const XmlElement& element) {
    const std::string_view path = attribute_of(element, "path").empty()
                                      ? attribute_of(element, "name")
                                      : attribute_of(element, "path");
    std::string id = to_lower(attribute_of(element, "UUID"));
    std::erase(id, '-');
    // The system's libraries are in its shared cache, and are not there to be symbolized.
    const bool is_system = path.starts_with("/usr/lib/") || path.starts_with("/System/");
    const MappingId mapping = symbols_.mapping({.file = symbols_.string(path),
                                                .build_id = symbols_.string(id),
                                                .limit = native::kFileOffsets,
                                                .has_functions = is_system});
    held_.keep(binaries_, {mapping, parse_address(attribute_of(element, "load-addr")).value_or(0)});
  }

  void start_frame(const XmlElement& element) {
    frame_ = {std::string(attribute_of(element, "name"))};
    address_ = parse_address(attribute_of(element, "addr")).value_or(0);
    binary_ = {};
  }

  /// A frame with no symbol has its address for a name, and the load looks that up in the binary.
  /// It is a return address, or for a leaf one more than the true address.
  LocationId finish_frame() {
    if (frame_.name.empty() || parse_address(frame_.name)) {
      const bool is_within = address_ > binary_.load_address;
      return symbols_.location({}, binary_.mapping,
                               is_within ? address_ - binary_.load_address - 1 : 0);
    }
    if (frame_.line == 0) frame_.file.clear();
    return intern_native_location(symbols_, frame_, binary_.mapping);
  }

  void add_sample() {
    if (row_.is_damaged || (!row_.weight && !row_.cycles)) {
      if (has_stacks_)
        context_.warnings.skipped("it has no weight, or a part of it is missing", "row",
                                  rows_.number());
      return;
    }
    if (out_.metrics().empty()) {
      samples_.count_metric();
      weight_ = samples_.prefer(row_.weight ? samples_.metric("cpu", "nanoseconds")
                                            : samples_.metric("cycles", "count"));
    }
    const std::int64_t weight = row_.weight ? *row_.weight : *row_.cycles;
    LabelSetId labels = row_.thread;
    const std::string_view state = strings_[row_.state];
    // Other states occur if Instruments was told to record waiting threads.
    if (state.empty() || state == "Running") {
      samples_.set(0, 1);
      samples_.set(weight_, weight);
    } else if (row_.weight) {
      samples_.set(samples_.metric("off_cpu", "nanoseconds"), weight);
      labels = out_.with_label(labels, out_.text_label("state", to_lower(state)));
    }
    samples_.add(row_.stack, labels, row_.time);
  }

  ReadContext& context_;
  ProfileBuilder& out_ = context_.out;
  SymbolBuilder& symbols_ = out_.symbols();
  const StringPool& strings_ = symbols_.symbols().strings;
  XmlRows rows_{context_};
  SampleWriter samples_{out_};
  Holdings held_{out_};
  /// By id.
  std::deque<Meaning> meanings_;
  std::vector<Binary> binaries_;
  std::size_t weight_ = 0;
  bool has_stacks_ = false;

  // These describe the elements that are open.
  Row row_;
  std::vector<LocationId> frames_;
  FrameText frame_;
  std::uint64_t address_ = 0;
  Binary binary_;
  std::string thread_name_;
  StringId process_{};
  std::int64_t tid_ = 0;
};

}  // namespace

bool is_xctrace(std::string_view head) {
  const std::size_t root = head.find("<trace-query-result");
  if (root == npos) return false;
  const std::string_view before = head.substr(0, root + 1);
  return trim(before.substr(before.rfind('\n') + 1)).starts_with('<');
}

void read_xctrace(ReadContext& context) { std::make_unique<XctraceReader>(context)->read(); }

}  // namespace emberline
