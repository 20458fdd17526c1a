#include <map>

#include "core/base/text.h"
#include "core/readers/common/frames.h"
#include "core/readers/memory/memory.h"
#include "core/readers/memory/pickle.h"

// `tracemalloc.Snapshot.dump` pickles an object that holds one list, with a tuple for each block in
// use. Its frames are innermost first, and the last number is how many there were before the
// traceback was cut to the limit of `tracemalloc.start`:
//
//     (domain, size, (("cache.py", 12), ("main.py", 40)), 7)
//
// Frames have no function names. `emberline record` adds them as a second list, of tuples like
// `("cache.py", 12, "remember")`.
namespace emberline {
namespace {

class TracemallocReader {
 public:
  explicit TracemallocReader(ReadContext& context) : context_(context), out_(context.out) {}

  void read() {
    try {
      pickle_.read([&](const Value& item) { read_item(pickle_.items(item)); });
    } catch (const Damaged& damage) {
      if (tracebacks_.empty()) throw;
      context_.warnings.incomplete(std::string(damage.what()) + "; blocks may be missing");
    }
    out_.metadata().writer = "tracemalloc";
    out_.add_metric({"inuse_objects", "count"});
    out_.add_metric({"inuse_space", "bytes"});
    bool has_callers = false;
    for (const auto& [key, traceback] : tracebacks_) has_callers |= traceback.frames.size > 1;
    for (const auto& [key, traceback] : tracebacks_) {
      out_.add_sample(stack_of(traceback, has_callers),
                      std::array{traceback.blocks, traceback.bytes});
    }
    if (!has_callers && !tracebacks_.empty()) {
      context_.warnings.note(
          "it has only the line that allocated, and none of its callers; record with "
          "`tracemalloc.start(25)` or PYTHONTRACEMALLOC=25");
    }
  }

 private:
  using Value = Pickle::Value;
  struct Traceback {
    Value frames;
    bool is_cut = false;
    std::int64_t blocks = 0;
    std::int64_t bytes = 0;
  };

  void read_item(std::span<const Value> fields) {
    ++items_;
    if (fields.size() == 3 && fields[0].kind == Value::Kind::text) {
      held_.add(64);
      names_[{fields[0].number, fields[1].number}] = fields[2];
      return;
    }
    if (fields.size() < 3 || fields[1].kind != Value::Kind::integer || fields[1].number < 0 ||
        fields[2].kind != Value::Kind::tuple) {
      return context_.warnings.skipped("it is not a block of memory", "item", items_);
    }
    // Python writes each distinct traceback once, and then refers to it.
    const auto [entry, is_new] =
        tracebacks_.try_emplace({fields[2].number, fields[2].size}, Traceback{fields[2]});
    if (is_new) held_.add(96);
    Traceback& traceback = entry->second;
    traceback.is_cut |= fields.size() > 3 && fields[3].number > fields[2].size;
    ++traceback.blocks;
    traceback.bytes = checked_add(traceback.bytes, fields[1].number);
  }

  StackId stack_of(const Traceback& traceback, bool marks_cuts) {
    std::vector<LocationId> leaf_first;
    for (const Value& frame : pickle_.items(traceback.frames)) {
      const std::span<const Value> parts = pickle_.items(frame);
      if (parts.size() == 2) leaf_first.push_back(location_of(parts[0], parts[1]));
    }
    if (marks_cuts && traceback.is_cut)
      leaf_first.push_back(out_.symbols().location("[truncated]"));
    return out_.stacks().from_leaf(leaf_first);
  }

  LocationId location_of(const Value& file, const Value& line) {
    LocationId& location = locations_[{file.number, line.number}];
    if (location != LocationId::none) return location;
    held_.add(64);
    FrameText text{.file = std::string(pickle_.text(file)), .line = line_number(line.number)};
    const auto named = names_.find({file.number, line.number});
    // Without a name, a frame is called by its place, as tracemalloc's own reports do.
    text.name = named != names_.end()
                    ? std::string(pickle_.text(named->second))
                    : std::string(base_name(text.file)) + ":" + std::to_string(text.line);
    return location = intern_location(out_.symbols(), text);
  }

  using Key = std::pair<std::int64_t, std::int64_t>;
  ReadContext& context_;
  ProfileBuilder& out_;
  Holdings held_{out_};
  Pickle pickle_{context_.in, held_};
  std::uint64_t items_ = 0;
  /// By the tuple of frames.
  std::map<Key, Traceback> tracebacks_;
  /// Both are by file and line.
  std::map<Key, Value> names_;
  std::map<Key, LocationId> locations_;
};

}  // namespace

bool is_tracemalloc(std::string_view head) {
  head = head.substr(0, 64);
  return head.starts_with('\x80') && head.find("tracemalloc") != npos &&
         head.find("Snapshot") != npos;
}

void read_tracemalloc(ReadContext& context) { TracemallocReader(context).read(); }

}  // namespace emberline
