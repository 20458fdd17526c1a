#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "core/base/text.h"
#include "core/io/binary.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/samples.h"
#include "core/readers/graph/call_graph.h"
#include "core/readers/graph/graph_formats.h"

// A pstats file is one Python dictionary in the binary `marshal` format. Times are in seconds:
//
//     {(file, line, name): (primitive calls, calls, self time, total time, callers)}
//
// `callers` maps keys of the same kind to `(calls, primitive calls, self time, total time)` for the
// calls from that function. The pure-Python `profile` module stores just a count there.
//
// yappi swaps the first two numbers. Python 3.15's `profiling.sampling` has an entry for each
// running line and not for each function. Its first two numbers are self and total samples, its
// callers have counts of samples, and it adds the key `("__sampled__",)`. pyinstrument counts
// nothing, and writes -1 for every count.
//
// In marshal, each object is a type byte followed by little-endian data. An object that occurs
// twice is written once and then referred to by number.
namespace emberline {
namespace {

/// A decoded Python object. Objects can be shared, so they refer to one another by their index in
/// `Unmarshaller::objects`.
struct Object {
  enum class Kind { other, number, text, sequence, dictionary } kind = Kind::other;
  double number = 0;
  StringId text{};
  /// The items of a container. In a dictionary, keys and values alternate.
  std::vector<std::size_t> items;
};

/// Decodes the marshal types that occur in pstats files. It does not recurse, so deep nesting is
/// safe.
class Unmarshaller {
 public:
  Unmarshaller(Input& in, Holdings& held) : in_(in), held_(held) {}

  /// Decodes the file into `objects`, where the outermost object comes first. If this throws
  /// `Damaged`, each container still holds the items that were read completely.
  void read_all() {
    do {
      const auto code = in_.number<std::uint8_t>();
      if (code == '0' && !open_.empty() && open_.back().left < 0) {
        close();
      } else {
        read_object(code);
      }
    } while (!open_.empty());
  }

  std::vector<Object> objects;
  StringPool texts;

 private:
  /// This bit of a type byte adds the object to the table that `r` references use.
  static constexpr std::uint8_t kShared = 0x80;
  /// An object that is still being read.
  struct Open {
    std::size_t object;
    /// How many items remain. Negative for a dictionary, which ends at the type byte `0` instead.
    std::int64_t left;
  };

  void read_object(std::uint8_t code) {
    const auto type = static_cast<char>(code & ~kShared);
    // `r` refers to a shared object. `R` is Python 2's reference to an interned string (`t`).
    if (type == 'r' || type == 'R') {
      const std::vector<std::size_t>& table = type == 'r' ? shared_ : interned_;
      const auto reference = in_.number<std::uint32_t>();
      if (reference >= table.size() || open_.empty())
        throw in_.damaged("a reference leads nowhere");
      if (add_to_container(table[reference])) close();
      return;
    }
    const std::size_t index = objects.size();
    Object& object = held_.keep(objects, {});
    if ((code & kShared) != 0) shared_.push_back(index);
    if (type == 't') interned_.push_back(index);
    std::int64_t size = 0;
    // `{` is a dictionary, `[` a list, `(` a tuple, and `)` a tuple with a one-byte length.
    if (type == '{' || type == ')' || type == '(' || type == '[') {
      object.kind = type == '{' ? Object::Kind::dictionary : Object::Kind::sequence;
      size = type == '{' ? -1 : static_cast<std::int64_t>(length(type == ')'));
    } else {
      read_scalar(type, object);
    }
    open_.push_back({index, size});
    if (size == 0) close();
  }

  std::size_t length(bool is_short) {
    return is_short ? in_.number<std::uint8_t>() : in_.number<std::uint32_t>();
  }

  void read_scalar(char type, Object& object) {
    object.kind = Object::Kind::number;
    if (std::string_view("zZaAuts").find(type) != std::string_view::npos) {
      object.kind = Object::Kind::text;
      object.text = texts.intern(held_.text(in_.bytes(length(type == 'z' || type == 'Z'))));
    } else if (type == 'i') {
      object.number = in_.number<std::int32_t>();
    } else if (type == 'I') {
      object.number = static_cast<double>(in_.number<std::int64_t>());
    } else if (type == 'g') {
      object.number = in_.number<double>();
    } else if (type == 'f') {
      object.number = Decimal::parse(in_.bytes(length(true))).value_or(Decimal{}).to_double();
    } else if (type == 'l') {
      // A long integer is a signed count of 15-bit digits, and then those digits, lowest first.
      const std::int64_t digits = in_.number<std::int32_t>();
      for (std::int64_t i = 0; i < std::abs(digits); ++i) {
        object.number += in_.number<std::uint16_t>() * std::exp2(15.0 * static_cast<double>(i));
      }
      if (digits < 0) object.number = -object.number;
    } else if (type == 'N' || type == 'T' || type == 'F') {
      object.kind = Object::Kind::other;
    } else if (type == 'c') {
      throw bad_input(
          "it holds a Python code object, which `python -m profile` can leave there; record it "
          "with `python -m cProfile`");
    } else {
      throw in_.damaged("the data is damaged");
    }
  }

  /// Appends `object` to the innermost open container. Returns true if that completes the
  /// container.
  bool add_to_container(std::size_t object) {
    held_.keep(objects[open_.back().object].items, object);
    return --open_.back().left == 0;
  }

  /// Finishes the innermost open object, and every container that this completes in turn.
  void close() {
    std::size_t object = 0;
    do {
      object = open_.back().object;
      open_.pop_back();
    } while (!open_.empty() && add_to_container(object));
  }

  BinaryReader in_;
  Holdings& held_;
  std::vector<Open> open_;
  std::vector<std::size_t> shared_;
  std::vector<std::size_t> interned_;
};

constexpr std::string_view kSampledKey = "__sampled__";

/// What one profiler's pstats files mean.
struct PstatsDialect {
  std::string_view writer;
  /// Whether an entry is a running line that counts samples. Otherwise it is a function that counts
  /// calls.
  bool is_sampled = false;
  bool has_counts = true;
};
constexpr PstatsDialect kSampler{"profiling.sampling", true};
constexpr PstatsDialect kPyinstrument{.writer = "pyinstrument", .has_counts = false};
constexpr PstatsDialect kYappi{"yappi"};
constexpr PstatsDialect kCProfile{"cProfile"};
constexpr PstatsDialect kPureProfile{"profile"};
constexpr PstatsDialect kUnknownProfiler;

/// Turns the decoded dictionary into a `RecordedGraph` with the metrics `time` and, if the file has
/// counts, `calls` or `samples`.
class PstatsReader {
 public:
  PstatsReader(ReadContext& context, const Unmarshaller& file, Holdings& held)
      : context_(context),
        objects_(file.objects),
        texts_(file.texts),
        held_(held),
        dialect_(find_dialect()) {}

  void read() {
    SampleWriter samples(context_.out);
    if (dialect_.has_counts) {
      const std::size_t count = samples.metric(dialect_.is_sampled ? "samples" : "calls", "count");
      if (!dialect_.is_sampled) graph_.relative_metrics = {count};
    }
    samples.prefer(samples.metric("time", "nanoseconds"));
    Metadata& metadata = context_.out.metadata();
    metadata.writer = dialect_.writer;
    metadata.line_quality = dialect_.is_sampled ? LineQuality::exact : LineQuality::function_start;

    const std::vector<std::size_t>& entries = objects_.at(0).items;
    for (std::size_t i = 0; i + 1 < entries.size(); i += 2) {
      const Object& key = objects_[entries[i]];
      if (!is_sampled_key(key) && !read_entry(key, objects_[entries[i + 1]])) {
        context_.warnings.skipped("it is not a function's statistics", "entry", i / 2 + 1);
      }
    }
    if (frames_.empty() && context_.warnings.list().empty()) {
      throw bad_input(
          "it is an empty pstats file, with no samples; the run may have been too short");
    }
    tell_functions_apart(frames_);
    std::vector<LocationId> locations;
    locations.reserve(frames_.size());
    for (const FrameText& frame : frames_) {
      locations.push_back(intern_location(context_.out.symbols(), frame));
    }
    for (RecordedGraph::Self& self : graph_.selves) self.location = locations[self.function];
    for (RecordedGraph::Call& call : graph_.calls) call.site = locations[call.caller];
    graph_.function_count = static_cast<std::uint32_t>(frames_.size());
    estimate_stacks(graph_, context_);
  }

 private:
  static constexpr std::size_t kEntrySize = 160;

  const Object& item(const Object& tuple, std::size_t i) const { return objects_[tuple.items[i]]; }

  bool is_sampled_key(const Object& key) const {
    return key.items.size() == 1 && texts_[item(key, 0).text] == kSampledKey;
  }

  /// The file does not name its writer, so this looks for what only one writer does.
  PstatsDialect find_dialect() const {
    PstatsDialect found = kUnknownProfiler;
    // The sampler's key comes last, and is lost if the file is cut short or `pstats` saves it
    // again. What remains is that every time is a count times one interval, and that some lines
    // have a first count of 0, which no function that was called has.
    std::optional<double> interval;
    bool times_follow_counts = true;
    bool has_zero_count = false;
    const std::vector<std::size_t>& entries = objects_.at(0).items;
    for (std::size_t i = 0; i + 1 < entries.size(); i += 2) {
      const Object& key = objects_[entries[i]];
      const Object& stats = objects_[entries[i + 1]];
      if (is_sampled_key(key)) return kSampler;
      if (key.items.size() != 3 || stats.items.size() != 5) continue;
      const double first = item(stats, 0).number;
      const double second = item(stats, 1).number;
      if (first == -1 && second == -1) return kPyinstrument;
      if (!interval && second > 0) interval = item(stats, 3).number / second;
      const auto fits = [&](double count, double seconds) {
        return std::abs(count * interval.value_or(0) - seconds) <= seconds * 1e-9;
      };
      times_follow_counts &=
          fits(first, item(stats, 2).number) && fits(second, item(stats, 3).number);
      has_zero_count |= first == 0 && second > 0;
      if (first > second) found = kYappi;
      if (texts_[item(key, 2).text].find("_lsprof.Profiler") != npos) found = kCProfile;
      if (texts_[item(key, 0).text] == "profile") found = kPureProfile;
    }
    return times_follow_counts && has_zero_count && interval > 0.0 ? kSampler : found;
  }

  /// Rounds to a cost that is not negative. The profiler subtracts its own estimated overhead,
  /// which can leave a time slightly below zero.
  static std::int64_t to_cost(double value) { return value <= 0 ? 0 : checked_round(value); }

  RecordedGraph::Costs costs_of(double count, double seconds) const {
    if (!dialect_.has_counts) return {to_cost(seconds * 1e9)};
    return {to_cost(count), to_cost(seconds * 1e9)};
  }

  /// Returns the function number for a `(file, line, name)` key, or nothing if the key is
  /// malformed. Built-in functions have the file `~`.
  std::optional<std::uint32_t> function_of(const Object& key) {
    if (key.items.size() != 3 || item(key, 2).kind != Object::Kind::text) return std::nullopt;
    const std::int32_t line = line_number(to_cost(item(key, 1).number));
    const auto [entry, is_new] =
        numbers_.try_emplace({item(key, 0).text, line, item(key, 2).text}, frames_.size());
    if (is_new) {
      const std::string file(texts_[item(key, 0).text]);
      const std::string name(texts_[item(key, 2).text]);
      held_.add(file.size() + name.size());
      held_.keep(frames_, {name, file == "~" ? "" : file, line, 0, dialect_.is_sampled ? 0 : line});
    }
    return entry->second;
  }

  bool read_entry(const Object& key, const Object& stats) {
    const std::optional<std::uint32_t> function = function_of(key);
    if (!function || stats.items.size() != 5) return false;
    // The larger count is that of all calls, or of all the samples that pass through the line.
    const double all = std::max(item(stats, 0).number, item(stats, 1).number);
    const double own = dialect_.is_sampled ? item(stats, 0).number : all;
    graph_.selves.push_back({*function, {}, costs_of(own, item(stats, 2).number)});
    graph_.totals.emplace_back(*function,
                               costs_of(dialect_.is_sampled ? all : 0, item(stats, 3).number));
    const Object& callers = item(stats, 4);
    // Many entries can refer to one shared object, so a small file can need a lot of memory.
    held_.add(kEntrySize + kEntrySize / 4 * callers.items.size());
    for (std::size_t i = 0; i + 1 < callers.items.size(); i += 2) {
      const std::optional<std::uint32_t> caller = function_of(item(callers, i));
      if (!caller) continue;
      // Where a caller has only a count, it gets that share of the function's total time.
      const Object& edge = item(callers, i + 1);
      const bool timed = edge.items.size() == 4;
      const double count = timed ? item(edge, 0).number : edge.number;
      const double seconds =
          timed ? item(edge, 3).number : item(stats, 3).number * count / std::max(all, 1.0);
      held_.keep(graph_.calls, {*caller, *function, {}, costs_of(count, seconds)});
    }
    return true;
  }

  ReadContext& context_;
  const std::vector<Object>& objects_;
  const StringPool& texts_;
  Holdings& held_;
  PstatsDialect dialect_;
  RecordedGraph graph_;
  std::vector<FrameText> frames_;
  std::map<std::tuple<StringId, std::int32_t, StringId>, std::uint32_t> numbers_;
};

}  // namespace

bool is_pstats(std::string_view head) {
  // There is no magic number. Look for a dictionary that is empty, or whose first key is a tuple of
  // three items or the sampler's key.
  const auto type = [&](std::size_t at) { return head[at] & 0x7f; };
  if (head.size() == 2) return type(0) == '{' && head[1] == '0';
  if (head.size() <= 3 || type(0) != '{' || (type(1) != ')' && type(1) != '(')) return false;
  return head[2] == 3 || (head[2] == 1 && head.substr(0, 32).find(kSampledKey) != npos);
}

void read_pstats(ReadContext& context) {
  Holdings held(context.out);
  Unmarshaller file(context.in, held);
  try {
    file.read_all();
  } catch (const Damaged& damage) {
    if (file.objects.at(0).items.size() < 2) throw;
    context.warnings.incomplete(std::string(damage.what()) +
                                "; the functions after that are missing");
  }
  PstatsReader(context, file, held).read();
}

}  // namespace emberline
