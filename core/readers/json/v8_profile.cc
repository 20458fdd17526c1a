#include "core/readers/json/v8_profile.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/readers/json/loaders.h"

namespace emberline::v8 {
namespace {

constexpr std::int64_t kNotANumber = INT64_MIN;
constexpr std::size_t kLargestEmbeddedMap = std::size_t{256} << 20;

/// How the URLs of a runtime's own scripts start. Deno comes first, since it has `node:` too.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kRuntimes{
    {{"ext:deno_", "Deno"}, {"ext:core/", "Deno"}, {"node:", "Node.js"}}};

std::uint32_t as_id(std::int64_t id) {
  return id >= 0 && id < Profile::kNoId ? static_cast<std::uint32_t>(id) : Profile::kNoId;
}

std::uint32_t read_id(JsonReader& json) { return as_id(json.integer().value_or(kNotANumber)); }

/// Reads one of the long arrays that have a number for each sample. Each number is multiplied by
/// ten to the `power`, and passed through `convert`. An item that is no number becomes
/// `kNotANumber`.
template <class T, class Convert>
void read_column(std::vector<T>& column, int power, JsonContext& context, Convert convert) {
  if (!context.json.enter(JsonReader::Kind::array)) return;
  for (std::vector<std::int64_t> run; context.json.next_integers(run, power, kNotANumber);) {
    context.held.add(run.size() * sizeof(T));
    for (const std::int64_t number : run) column.push_back(convert(number));
  }
}

/// Reads a node whose `children` are either ids or nested nodes. Nesting is as deep as the
/// program's stacks, so this keeps its own stack and does not recurse.
class NodeReader {
 public:
  NodeReader(Profile& profile, JsonContext& context, Functions& functions)
      : profile_(profile),
        json_(context.json),
        held_(context.held),
        warnings_(context.read.warnings),
        functions_(functions) {}

  void read_node() {
    open_node();
    while (!open_.empty()) {
      Open& node = open_.back();
      if (!node.in_children) {
        json_.next_key(key_) ? read_member(node) : close_node();
      } else if (!json_.next_item()) {
        node.in_children = false;
      } else if (json_.peek() == JsonReader::Kind::object) {
        open_node();
      } else {
        held_.keep(profile_.edges, {Profile::kNoId, read_id(json_)});
      }
    }
  }

 private:
  /// A node whose JSON object has not ended yet.
  struct Open {
    std::uint32_t index = 0;
    std::size_t first_edge = 0;
    Functions::Recorded function;
    std::uint32_t parent_id = Profile::kNoId;
    bool in_children = false;
  };

  void open_node() {
    if (!json_.enter(JsonReader::Kind::object)) return;
    held_.keep(profile_.nodes, {.parent = open_.empty() ? kNoParent : open_.back().index});
    open_.push_back({static_cast<std::uint32_t>(profile_.nodes.size() - 1), profile_.edges.size()});
  }

  void close_node() {
    const Open& open = open_.back();
    Profile::Node& node = profile_.nodes[open.index];
    node.function = functions_.add(open.function);
    // The node's `id` may come after its `children`, so their edges get their parent only here.
    const bool links_by_id = !profile_.nested && open_.size() == 1;
    for (std::size_t i = open.first_edge; links_by_id && i < profile_.edges.size(); ++i) {
      profile_.edges[i].first = node.id;
    }
    if (open.parent_id != Profile::kNoId) held_.keep(profile_.edges, {open.parent_id, node.id});
    open_.pop_back();
  }

  void read_member(Open& open) {
    Profile::Node& node = profile_.nodes[open.index];
    const std::string_view key = key_;
    if (key == "id") {
      node.id = read_id(json_);
    } else if (key == "callFrame") {
      json_.members([&](std::string_view part) { read_function(part, open.function, 0); });
    } else if (key == "children") {
      open.in_children = json_.enter(JsonReader::Kind::array);
    } else if (key == "parent") {
      open.parent_id = read_id(json_);
    } else if (key == "hitCount" || key == "selfSize") {
      profile_.is_heap = profile_.is_heap || key == "selfSize";
      node.self = read_amount();
    } else if (key == "positionTicks" || key == "lineTicks") {
      json_.items([&] { read_tick(node); });
    } else if (!read_function(key, open.function, 1)) {
      json_.skip();
    }
  }

  /// Reads one key of a function's description; false if `key` is none. `base` is the number of the
  /// first line and column: 0 in a `callFrame`, and 1 in the old form, which has these keys in the
  /// node.
  bool read_function(std::string_view key, Functions::Recorded& function, int base) {
    if (key == "functionName" || key == "url") {
      (key == "url" ? function.url : function.name) = functions_.string(json_.text());
    } else if (key == "lineNumber" || key == "columnNumber") {
      (key == "lineNumber" ? function.line : function.column) =
          line_number(saturating_add(json_.integer().value_or(-1), 1 - base));
    } else {
      return false;
    }
    return true;
  }

  std::int64_t read_amount() {
    const std::int64_t amount = json_.integer().value_or(-1);
    if (amount < 0 && !json_.cut()) {
      warnings_.skipped("a size or count is negative, too large or not a number", "node",
                        open_.back().index + 1);
    }
    return std::max<std::int64_t>(amount, 0);
  }

  void read_tick(Profile::Node& node) {
    Tick tick;
    json_.members([&](std::string_view key) {
      if (key == "line") tick.line = line_number(json_.integer());
      if (key == "ticks" || key == "hitCount")
        tick.count = std::min<std::int64_t>(read_amount(), INT32_MAX);
    });
    if (tick.count > 0) held_.keep(node.ticks, tick);
  }

  Profile& profile_;
  JsonReader& json_;
  Holdings& held_;
  Warnings& warnings_;
  Functions& functions_;
  std::vector<Open> open_;
  std::string key_;
};

/// Reads a document that is one `.cpuprofile` or `.heapprofile`.
class V8Format : public JsonFormat {
 public:
  explicit V8Format(JsonContext& context) : context_(context), functions_(context) {}

  bool take(std::string_view key) override {
    // `emberline record` adds the maps of code that was compiled in memory.
    if (key == "sourceMaps") {
      context_.json.items([&] { functions_.read_source_map(); });
      return true;
    }
    has_nodes_key_ = has_nodes_key_ || key == "nodes";
    has_deltas_key_ = has_deltas_key_ || key == "timeDeltas";
    return profile_.take(key, context_, functions_);
  }
  bool found() const override {
    // Files of graphs have `nodes` too, so that key alone is not enough.
    if (has_nodes_key_ && (profile_.start || has_deltas_key_)) return true;
    return !profile_.nodes.empty() &&
           (profile_.nested || !profile_.samples.empty() || !profile_.edges.empty());
  }

  void build() override {
    functions_.resolve();
    Metadata& metadata = context_.read.out.metadata();
    metadata.format = profile_.is_heap ? "V8 heap" : "V8 CPU";
    const bool lines_known = has_lines(profile_);
    metadata.line_quality = lines_known ? LineQuality::self_only : LineQuality::function_start;
    if (profile_.is_heap) return add_heap();
    LongSample long_sample;
    add_cpu_profile(std::move(profile_), functions_, LabelSetId::empty, lines_known, long_sample,
                    context_);
    long_sample.warn(context_.read.warnings);
  }

 private:
  void add_heap() {
    std::vector<std::uint32_t> parents = profile_.link();
    const std::vector<StackId> stacks =
        node_stacks(profile_, parents, functions_, true, context_.read);
    const std::size_t metric = context_.samples.metric("inuse_space", "bytes");
    for (std::size_t index = 0; index < stacks.size(); ++index) {
      if (profile_.nodes[index].self == 0) continue;
      context_.samples.set(metric, profile_.nodes[index].self);
      context_.samples.add(stacks[index]);
    }
  }

  JsonContext& context_;
  Functions functions_;
  Profile profile_;
  bool has_nodes_key_ = false;
  bool has_deltas_key_ = false;
};

template <class T>
void extend(std::vector<T>& column, const std::vector<T>& more) {
  column.insert(column.end(), more.begin(), more.end());
}

}  // namespace

StringId Functions::string(std::string_view text) {
  const std::size_t before = strings_.bytes();
  const StringId id = strings_.intern(text);
  context_.held.add(strings_.bytes() - before);
  return id;
}

std::uint32_t Functions::add(const Recorded& recorded) {
  const auto [entry, is_new] = numbers_.try_emplace(
      {recorded.name, recorded.url, recorded.line, recorded.column}, functions_.size());
  if (is_new) context_.held.keep(functions_, {recorded});
  return entry->second;
}

void Functions::read_source_map() {
  JsonReader& json = context_.json;
  std::string url;
  std::string map_url;
  std::optional<SourceMap> map;
  std::string fault;
  json.members([&](std::string_view key) {
    if (key == "url") url = json.text();
    if (key == "sourceMapUrl") map_url = json.text();
    if (key != "sourceMap" || json.peek() != JsonReader::Kind::object) return;
    try {
      map.emplace(json, kLargestEmbeddedMap);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::bad_input) throw;
      fault = error.what();
    }
  });
  if (url.empty() || json.cut()) return;
  if (map) {
    // Each of the map's sources gets the map's folder in front.
    context_.held.add(sizeof(Script) + map->bytes() +
                      map->sources.size() * (url.size() + map_url.size()));
    scripts_.try_emplace(string(url), url, std::move(*map), map_url);
  } else if (!fault.empty()) {
    context_.read.warnings.note("its source map for " + quoted_excerpt(base_name(url)) +
                                " cannot be used (" + fault + ")");
  }
}

std::set<const Script*> Functions::find_scripts() {
  std::vector<ScriptStarts> all;
  boost::unordered_flat_map<StringId, std::size_t> indexes;
  for (Function& function : functions_) {
    const Recorded& recorded = function.recorded;
    function.script =
        &scripts_.try_emplace(recorded.url, strings_[recorded.url], context_.read, context_.held)
             .first->second;
    const auto [entry, is_new] = indexes.try_emplace(recorded.url, all.size());
    if (is_new) all.push_back({function.script});
    context_.held.keep(all[entry->second].starts,
                       {strings_[recorded.name], recorded.line, recorded.column});
  }
  std::vector<Script*> scripts;
  scripts.reserve(scripts_.size());
  for (auto& [url, script] : scripts_) scripts.push_back(&script);
  Script::find_in_workspace(scripts, context_.read, context_.held);
  const std::vector<const Script*> compiled = find_compiled_in_memory(all, context_.read);
  return {compiled.begin(), compiled.end()};
}

void Functions::resolve() {
  const std::set<const Script*> compiled = find_scripts();
  std::string& writer = context_.read.out.metadata().writer;
  for (const auto& [prefix, runtime] : kRuntimes) {
    const auto is_own = [&](const auto& entry) { return entry.second.path().starts_with(prefix); };
    if (writer.empty() && std::ranges::any_of(scripts_, is_own)) writer = runtime;
  }
  std::vector<FrameText> texts;
  for (Function& function : functions_) {
    const Recorded& recorded = function.recorded;
    FrameText& text = context_.held.keep(texts, {.name = std::string(strings_[recorded.name]),
                                                 .start_line = recorded.line,
                                                 .start_column = recorded.column});
    function.is_root = text.name == "(root)";
    if (text.name == "(garbage collector)") text.flags = kGcFrame;
    function.script->map_function(text);
    context_.held.add(text.name.size() + text.file.size());
  }
  tell_functions_apart(texts);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    // A position in code that is gone still tells functions apart, but leads to no line.
    if (compiled.contains(functions_[i].script)) texts[i].start_line = 0;
    functions_[i].frame = intern_frame(context_.read.out.symbols(), texts[i]);
    functions_[i].start_line = texts[i].start_line;
  }
}

bool Profile::take(std::string_view key, JsonContext& context, Functions& functions) {
  JsonReader& json = context.json;
  if (key == "nodes" || key == "head") {
    NodeReader reader(*this, context, functions);
    nested = key == "head";
    nested ? reader.read_node() : json.items([&] { reader.read_node(); });
  } else if (key == "samples" && json.peek(1) != JsonReader::Kind::object) {
    read_column(samples, 0, context, [](std::int64_t id) { return as_id(id); });
  } else if (key == "timeDeltas" || key == "timestamps") {
    // A chunk of a trace may have its times both in its `cpuProfile` and beside that.
    if (!times.empty()) return false;
    absolute_times = key == "timestamps";
    times.reserve(with_room_to_split(samples.size()));
    read_column(times, 3, context, [&](std::int64_t time) -> std::int64_t {
      if (time != kNotANumber) return time;
      context.read.warnings.skipped("its time is not a number", "sample", times.size() + 1);
      return absolute_times && !times.empty() ? times.back() : 0;
    });
  } else if (key == "lines") {
    read_column(lines, 0, context, line_number);
  } else if (key == "startTime" || key == "endTime") {
    (key == "startTime" ? start : end) = json.number();
  } else {
    return false;
  }
  return true;
}

void Profile::append(const Profile& piece) {
  // Times count from the last start before the first sample. A converter that wraps a whole
  // profile in one chunk may give the `Profile` event before it a start of 0.
  if (piece.start && (!start || samples.empty())) start = piece.start;
  // An earlier piece may have lacked a column. Pad it, so that this piece's entries line up.
  if (!piece.lines.empty()) lines.resize(samples.size());
  if (!piece.times.empty() && times.size() < samples.size()) times.resize(samples.size());
  const auto first_index = static_cast<std::uint32_t>(nodes.size());
  for (const Node& node : piece.nodes) {
    if (nodes.emplace_back(node).parent != kNoParent) nodes.back().parent += first_index;
  }
  extend(edges, piece.edges);
  extend(samples, piece.samples);
  extend(times, piece.times);
  extend(lines, piece.lines);
  if (piece.end) end = piece.end;
  nested = nested || piece.nested;
  absolute_times = absolute_times || piece.absolute_times;
}

std::vector<std::uint32_t> Profile::link() {
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> indexes(nodes.size());
  std::vector<std::uint32_t> parents;
  for (const Node& node : nodes) {
    if (node.id != kNoId) indexes.try_emplace(node.id, parents.size());
    parents.push_back(node.parent);
  }
  const auto index_for = [&](std::uint32_t id, std::uint32_t otherwise) {
    const auto found = indexes.find(id);
    return found == indexes.end() ? otherwise : found->second;
  };
  for (const auto& [parent, child] : edges) {
    if (const std::uint32_t index = index_for(child, kNoId); index != kNoId) {
      parents[index] = index_for(parent, kLostParent);
    }
  }
  for (std::uint32_t& sample : samples) sample = index_for(sample, kNoId);
  return parents;
}

std::pair<std::int64_t, std::int64_t> Profile::sampled_interval() const {
  std::int64_t now = nanos(start).value_or(0);
  if (times.empty()) return {now, nanos(end).value_or(now)};
  if (absolute_times) return {times.front(), times.back()};
  const std::int64_t first = saturating_add(now, times.front());
  for (const std::int64_t delta : times) now = saturating_add(now, delta);
  return {first, now};
}

bool has_lines(const Profile& profile) {
  return std::ranges::any_of(profile.lines, [](std::int32_t line) { return line > 0; }) ||
         std::ranges::any_of(profile.nodes,
                             [](const Profile::Node& node) { return !node.ticks.empty(); });
}

std::vector<StackId> node_stacks(const Profile& profile, std::vector<std::uint32_t>& parents,
                                 const Functions& functions, bool on_first_lines,
                                 ReadContext& context) {
  boost::unordered_flat_map<std::uint32_t, LocationId> known;
  std::vector<LocationId> locations;
  for (const Profile::Node& node : profile.nodes) {
    const Functions::Function& function = functions[node.function];
    const auto [entry, is_new] = known.try_emplace(node.function);
    if (is_new && !function.is_root) {
      Frame frame = function.frame;
      if (on_first_lines) frame.line = function.start_line;
      entry->second = context.out.symbols().location({&frame, 1});
    }
    locations.push_back(entry->second);
  }
  return link_stacks(context, parents, locations);
}

}  // namespace emberline::v8

namespace emberline {

std::unique_ptr<JsonFormat> v8_format(JsonContext& context) {
  return std::make_unique<v8::V8Format>(context);
}

}  // namespace emberline
