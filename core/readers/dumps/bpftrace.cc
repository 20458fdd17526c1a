#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/readers/common/affixes.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"
#include "core/readers/dumps/dumps.h"
#include "core/readers/json/format.h"

// An entry of a map is its name, its keys with commas between them, and its value. A key that is a
// stack has an indented line for each frame. This is an entry of `@[kstack, ustack, comm]`:
//
//     @[
//         read_zero+42
//     ,
//         __libc_read+13
//         main+56
//     , indexer]: 62
//
// With `-f json`, each line is like {"type": "map", "data": {"@": {"the same keys": 62}}}.
namespace emberline {
namespace {

/// Returns `@name` if the line starts an entry of a map that has keys, or else an empty view.
std::string_view map_name_in(std::string_view line) {
  const std::size_t open = line.starts_with('@') ? line.find_first_of("[ :") : npos;
  return open != npos && line[open] == '[' ? line.substr(0, open) : "";
}

bool is_indented(std::string_view line) { return line.starts_with(' ') || line.starts_with('\t'); }

bool is_kernel_entry(std::string_view frame) {
  return frame.find("entry_SYSCALL") != npos || frame.find("el0t_64_sync") != npos;
}

/// Makes samples of the lines of entries. Each map that has stacks is a metric.
class BpftraceMaps {
 public:
  BpftraceMaps(ReadContext& context, SampleWriter& samples, Holdings& held)
      : context_(context), samples_(samples), held_(held) {}

  /// `number` is that of the line, for warnings.
  void read_line(std::string_view line, std::uint64_t number) {
    if (trim(line).empty()) return;
    if (const std::string_view name = map_name_in(line); !name.empty()) {
      abandon_entry(number);
      entry_ = {.map = std::string(name)};
      line.remove_prefix(name.size() + 1);
    } else if (entry_.map.empty()) {
      return note_losses(line);
    } else if (is_indented(line)) {
      return add_frame(trim(line));
    }
    entry_.has_earlier_stack = !entry_.frames.empty();
    const std::size_t close = line.rfind("]:");
    for (const std::string_view key : split(line.substr(0, close), ',')) {
      if (trim(key).empty()) continue;
      const std::size_t count = entry_.labels.size();
      if (count == kMostKeys) break;
      entry_.labels.push_back(
          out_.text_label(count == 0 ? "key" : fmt::format("key{}", count + 1), trim(key)));
    }
    if (close != npos) end_entry(trim(line.substr(close + 2)), number);
  }

  void finish(std::uint64_t last_line) {
    abandon_entry(last_line);
    out_.metadata().writer = "bpftrace";
    for (const Stackless& entry : stackless_) {
      if (!entry.map->metric) continue;
      samples_.set(*entry.map->metric, entry.value);
      samples_.add(StackId::empty, entry.labels);
    }
    const auto plain = maps_.find("@");
    if (plain != maps_.end() && plain->second.metric) samples_.prefer(*plain->second.metric);
    if (!out_.metrics().empty()) samples_.prefer(0);
  }

 private:
  static constexpr std::size_t kMostKeys = 16;

  struct Map {
    /// It has none until an entry has a stack.
    std::optional<std::size_t> metric;
    std::int64_t last_value = INT64_MIN;
  };
  struct Entry {
    /// Empty between entries.
    std::string map;
    std::vector<LocationId> frames;
    std::vector<Label> labels;
    bool has_earlier_stack = false;
  };
  /// An entry whose stacks are all empty looks like one of a map that has none.
  struct Stackless {
    const Map* map;
    LabelSetId labels;
    std::int64_t value;
  };

  void add_frame(std::string_view text) {
    if (entry_.has_earlier_stack && is_kernel_entry(text)) {
      context_.warnings.note(
          "the kernel's frames are shown as callers of the program's; put `kstack` before `ustack` "
          "in the map's keys");
    }
    entry_.frames.push_back(locations_.get(text, [&] { return location_of(text); }));
    check_depth(entry_.frames.size());
  }

  /// A frame is `name+13` or `0x7f10`, or with `ustack(perf)` it is `7f10 name+13 (binary)`.
  LocationId location_of(std::string_view text) {
    SymbolBuilder& symbols = out_.symbols();
    MappingId mapping = MappingId::none;
    std::string_view rest = text;
    if (parse_integer<std::uint64_t>(take_word(rest), 16) && !rest.empty()) {
      text = trim(rest);
      if (const std::size_t open = last_group(text);
          open != npos && text.substr(0, open).ends_with(' ')) {
        mapping = symbols.module(text.substr(open + 1, text.size() - open - 2));
        text = trim(text.substr(0, open));
      }
    }
    if (parse_address(text)) return symbols.location({}, mapping);
    const std::size_t plus = text.rfind('+');
    if (plus != npos && is_digits(text.substr(plus + 1))) text = text.substr(0, plus);
    return intern_native_location(symbols, {std::string(text)}, mapping);
  }

  void end_entry(std::string_view text, std::uint64_t number) {
    const Entry entry = std::exchange(entry_, {});
    const std::optional<std::int64_t> value = parse_integer(text);
    if (!value) {
      if (!entry.frames.empty())
        context_.warnings.skipped("its value is not a count or a sum", "line", number);
      return;
    }
    const auto [known, is_new] = maps_.try_emplace(entry.map);
    if (is_new) held_.add(entry.map.size() + 96);
    Map& map = known->second;
    // Entries are printed in order of their values, so a fall shows that the map starts again.
    if (*value < std::exchange(map.last_value, *value) && map.metric) {
      context_.warnings.note("the map " + printable(entry.map) +
                             " was printed several times, and the values are added; that is right "
                             "only if the script clears it each time");
    }
    const LabelSetId labels = out_.label_set(entry.labels);
    if (entry.frames.empty()) {
      held_.keep(stackless_, {&map, labels, *value});
      return;
    }
    if (!map.metric)
      map.metric = samples_.metric(entry.map == "@" ? "samples" : entry.map, "count");
    samples_.set(*map.metric, *value);
    samples_.add(out_.stacks().from_leaf(entry.frames), labels);
  }

  void abandon_entry(std::uint64_t number) {
    if (!entry_.map.empty())
      context_.warnings.skipped_incomplete("it has no value", "line", number);
  }

  void note_losses(std::string_view line) {
    if (line.starts_with("Lost ") && line.ends_with(" events"))
      context_.warnings.note("bpftrace lost events, so costs may be too low");
  }

  ReadContext& context_;
  ProfileBuilder& out_ = context_.out;
  SampleWriter& samples_;
  Holdings& held_;
  TextTable<LocationId> locations_{held_};
  std::map<std::string, Map> maps_;
  std::vector<Stackless> stackless_;
  Entry entry_;
};

class BpftraceJson : public JsonFormat {
 public:
  explicit BpftraceJson(JsonContext& context) : context_(context), json_(context.json) {}

  bool take(std::string_view key) override {
    if (key != "data" || json_.peek() != JsonReader::Kind::object) return false;
    json_.members([&](std::string_view name) {
      if (!name.starts_with('@')) return;
      if (!maps_) maps_.emplace(context_.read, context_.samples, context_.held);
      json_.members([&](std::string_view keys) { read_entry(name, keys); });
    });
    return true;
  }
  bool found() const override { return maps_.has_value(); }
  bool end_document() override { return ++document_ > 0; }
  void build() override {
    context_.read.out.metadata().format = "bpftrace";
    maps_->finish(document_);
  }

 private:
  void read_entry(std::string_view map, std::string_view keys) {
    const std::string entry = fmt::format("{}[{}]: {}", map, keys, json_.text());
    for (const std::string_view line : split(entry, '\n')) maps_->read_line(line, document_ + 1);
  }

  JsonContext& context_;
  JsonReader& json_;
  std::optional<BpftraceMaps> maps_;
  std::uint64_t document_ = 0;
};

}  // namespace

bool is_bpftrace(std::string_view head) {
  bool follows_key = false;
  for (std::size_t at = find_line(head, "@"); at < head.size();) {
    const std::size_t end = std::min(head.find_first_of("\r\n", at), head.size());
    const std::string_view line = head.substr(at, end - at);
    at = end + 1;
    if (trim(line).empty()) continue;
    if (follows_key && is_indented(line)) return true;
    follows_key = !map_name_in(line).empty() && (line.ends_with('[') || trim(line).ends_with(','));
  }
  return false;
}

void read_bpftrace(ReadContext& context) {
  SampleWriter samples(context.out);
  Holdings held(context.out);
  BpftraceMaps maps(context, samples, held);
  Lines lines = lines_of(context);
  for (std::string_view line; lines.next(line);) maps.read_line(line, lines.number());
  maps.finish(lines.number());
}

std::unique_ptr<JsonFormat> bpftrace_format(JsonContext& context) {
  return std::make_unique<BpftraceJson>(context);
}

}  // namespace emberline
