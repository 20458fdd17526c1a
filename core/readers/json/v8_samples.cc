#include <algorithm>
#include <numeric>

#include <boost/unordered/unordered_flat_set.hpp>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/readers/json/v8_profile.h"

// Turns a V8 CPU profile into samples with lines. The file says when each sample was taken and in
// which node, but gives lines only as counts of ticks for a whole node. So each node's samples and
// time are divided into "shares", one for each line, and its samples are dealt out to them. The
// totals of lines then follow the ticks, while the line of any one sample is a guess.
namespace emberline::v8 {
namespace {

/// Sorts the samples by time, since V8 writes some negative deltas. They are nearly in order, so an
/// insertion sort is fast and needs no memory. If it takes too many steps, a full sort takes over.
void sort_by_time(Profile& profile) {
  std::vector<std::int64_t>& times = profile.times;
  const auto swap = [&](std::size_t a, std::size_t b) {
    std::swap(times[a], times[b]);
    std::swap(profile.samples[a], profile.samples[b]);
    if (!profile.lines.empty()) std::swap(profile.lines[a], profile.lines[b]);
  };
  std::size_t budget = 8 * times.size();
  for (std::size_t i = 1; i < times.size(); ++i) {
    for (std::size_t at = i; at > 0 && times[at - 1] > times[at] && budget > 0; --at, --budget) {
      swap(at - 1, at);
    }
  }
  if (budget > 0) return;
  std::vector<std::uint32_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return times[i]; });
  // Apply the permutation in place, one cycle at a time.
  for (std::uint32_t first = 0; first < order.size(); ++first) {
    std::uint32_t at = first;
    for (; order[at] != first; at = std::exchange(order[at], at)) swap(at, order[at]);
    order[at] = at;
  }
}

/// Decides which file and line a tick belongs to.
///
/// When V8 inlines a function, it leaves that function's ticks on the caller's node, with the
/// callee's line but not its file. A tick is a "stray" if its line shows this: the line is before
/// the function's start or past the end of its script. Other inlined ticks cannot be detected.
class TickPlacer {
 public:
  TickPlacer(const Profile& profile, const std::vector<std::uint32_t>& parents,
             const Functions& functions, ReadContext& context)
      : functions_(functions), context_(context) {
    for (std::size_t index = 0; index < profile.nodes.size(); ++index) {
      const Profile::Node& node = profile.nodes[index];
      if (node.ticks.empty()) continue;
      const std::uint32_t parent = parents[index];
      for (const Tick& tick : node.ticks) {
        if (functions[node.function].start_line == 0 || is_stray(node.function, tick.line))
          continue;
        own_lines_.emplace(functions[node.function].script, tick.line);
        if (parent == kNoParent) continue;
        const Script* script = functions[node.function].script;
        const auto entry =
            callee_lines_.try_emplace({profile.nodes[parent].function, tick.line}, script).first;
        if (entry->second != script) entry->second = nullptr;
      }
    }
  }

  LocationId location_of(std::uint32_t function, const Tick& tick) {
    if (is_stray(function, tick.line)) stray_ticks_[function] += tick.count;
    LocationId& location = locations_[{function, tick.line}];
    if (location == LocationId::none) {
      const Frame frame = frame_of(function, tick.line);
      location = context_.out.symbols().location({&frame, 1});
    }
    return location;
  }

  /// Adds one warning about all strays.
  void warn() const {
    if (stray_ticks_.empty()) return;
    const auto worst =
        std::ranges::max_element(stray_ticks_, {}, [](const auto& entry) { return entry.second; });
    const Symbols& symbols = context_.out.symbols().symbols();
    const StringId name = symbols.functions[functions_[worst->first].frame.function].name;
    std::int64_t count = 0;
    for (const auto& [function, ticks] : stray_ticks_) count += ticks;
    context_.warnings.note(
        std::to_string(count) + " ticks lie outside their function, most of them under " +
        quoted_excerpt(symbols.strings[name]) +
        ": V8 inlined other code there, so their lines are a guess, and other lines of such a "
        "function may be wrong too; record with `node --no-turbo-inlining` for exact lines");
  }

 private:
  bool is_stray(std::uint32_t number, std::int32_t line) const {
    const Functions::Function& function = functions_[number];
    return line > 0 && function.start_line > 0 &&
           (line < function.recorded.line || function.script->ends_before(line));
  }

  /// Guesses the script of a stray line. It is that of a callee with ticks on the line, or else the
  /// function's own script if any function there has such ticks. Returns null if neither is so.
  const Script* script_of_stray(std::uint32_t function, std::int32_t line) const {
    const auto callee = callee_lines_.find({function, line});
    if (callee != callee_lines_.end()) return callee->second;
    const Script* own = functions_[function].script;
    return own_lines_.contains({own, line}) ? own : nullptr;
  }

  Frame frame_of(std::uint32_t number, std::int32_t line) {
    const Functions::Function& function = functions_[number];
    Frame frame = function.frame;
    const Script* script = is_stray(number, line) ? script_of_stray(number, line) : function.script;
    if (script == nullptr || line == 0 || function.start_line == 0) return frame;
    const bool on_first_line = script == function.script && line == function.recorded.line;
    if (const auto source = script->map_line(line, on_first_line ? function.recorded.column : 0)) {
      frame.file = context_.out.symbols().string(source->file);
      frame.line = source->number;
    } else if (script->is_minified(line)) {
      context_.warnings.note(quoted_excerpt(base_name(script->path())) +
                             " is minified, and V8's ticks have no columns, so its functions have "
                             "costs but its lines do not; profile a build that is not minified");
    }
    return frame;
  }

  const Functions& functions_;
  ReadContext& context_;
  /// The lines of each script that have ticks other than strays.
  boost::unordered_flat_set<std::pair<const Script*, std::int32_t>> own_lines_;
  /// For a function and a line, the script of a callee that has ticks on that line. Null if callees
  /// in two scripts do.
  boost::unordered_flat_map<std::pair<std::uint32_t, std::int32_t>, const Script*> callee_lines_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::int32_t>, LocationId> locations_;
  /// The number of stray ticks in each function.
  std::map<std::uint32_t, std::int64_t> stray_ticks_;
};

/// Adds one CPU profile. If it has only hit counts and no list of samples, each line of each node
/// becomes one sample without a time.
class CpuSamples {
 public:
  CpuSamples(Profile profile, LabelSetId labels, JsonContext& context)
      : profile_(std::move(profile)),
        labels_(labels),
        context_(context),
        count_metric_(context.samples.count_metric()),
        time_metric_(context.samples.prefer(context.samples.metric("time", "nanoseconds"))),
        nodes_(profile_.nodes.size()) {}

  void add(const Functions& functions, bool lines_known, LongSample& long_sample) {
    std::vector<std::uint32_t> parents = profile_.link();
    if (!profile_.lines.empty()) profile_.lines.resize(profile_.samples.size());
    set_times();
    profile_.samples.empty() ? weigh_by_hits() : weigh_by_samples();
    if (!profile_.samples.empty()) find_long_sample(functions, long_sample);
    const std::vector<StackId> stacks =
        node_stacks(profile_, parents, functions, !lines_known, context_.read);
    TickPlacer placer(profile_, parents, functions, context_.read);
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      share_among_lines(index, stacks[index], placer);
    }
    placer.warn();
    profile_.samples.empty() ? add_totals() : add_samples();
  }

 private:
  /// One line's part of a node's samples and time.
  struct Share {
    StackId stack{};
    std::int32_t line = 0;
    /// The number of samples in this share and the node's earlier shares together.
    std::int64_t count_end = 0;
    /// The part of this share's time that no sample has used yet.
    std::int64_t time_left = 0;
  };
  /// Time that was split off a sample and given to another line. It adds 0 to the `samples` metric.
  struct Piece {
    StackId stack{};
    std::int64_t start = 0;
    std::int64_t duration = 0;
  };
  struct Node {
    std::int64_t count = 0;
    std::int64_t time = 0;
    /// The node's range in `shares_`, with both ends included.
    std::uint32_t first_share = 0;
    std::uint32_t last_share = 0;
    /// The shares before this one have no time left.
    std::uint32_t unfilled = 0;
    /// The node's samples take the positions 0 to `count` - 1 in steps of `stride`, modulo `count`,
    /// and a position selects a share by `count_end`. This interleaves the lines over time.
    std::uint32_t stride = 1;
    std::int64_t position = 0;
  };

  /// Makes `profile_.times` absolute and sorted, with exactly one time for each sample.
  void set_times() {
    const auto nanos = [&](const std::optional<Decimal>& time) {
      const auto scaled = profile_.nanos(time);
      if (time && !scaled)
        context_.read.warnings.note("its start or end is too large, and was ignored");
      return scaled;
    };
    start_ = nanos(profile_.start).value_or(0);
    end_ = nanos(profile_.end).value_or(INT64_MIN);
    std::vector<std::int64_t>& times = profile_.times;
    std::int64_t now = start_;
    for (std::int64_t& time : times)
      now = time = profile_.absolute_times ? time : checked_add(now, time);

    const std::size_t count = profile_.samples.size();
    if (times.size() < count) {
      context_.read.warnings.note("the times of " + std::to_string(count - times.size()) +
                                  " samples are missing, so they were spaced evenly");
      const auto known = std::ssize(times);
      const std::int64_t gap = known > 0
                                   ? elapsed(start_, now) / known
                                   : elapsed(start_, end_) / (std::ssize(profile_.samples) + 1);
      while (times.size() < count) times.push_back(now = checked_add(now, gap));
    } else if (times.size() > count && count > 0) {
      // The old form normally has one extra time, which ends the last sample.
      if (const std::size_t lost = times.size() - count - (profile_.absolute_times ? 1 : 0)) {
        context_.read.warnings.note("it has the times of " + std::to_string(lost) +
                                    " samples that are missing");
      }
      // The last sample must not be given the time of those that were lost.
      end_ = times[count];
    }
    // In a file that is cut short, `endTime` may be long after the last sample that remains.
    if (context_.json.cut() && count > 0) end_ = std::min(end_, now);
    times.resize(count);
    sort_by_time(profile_);
    Metadata& metadata = context_.read.out.metadata();
    metadata.duration_nanos = std::max(metadata.duration_nanos, elapsed(start_, end_));
  }

  std::int64_t duration_of(std::size_t sample) const {
    const std::vector<std::int64_t>& times = profile_.times;
    return elapsed(times[sample], sample + 1 < times.size() ? times[sample + 1] : end_);
  }

  /// Sums each node's samples and time. If the samples have lines, those replace the nodes' ticks.
  void weigh_by_samples() {
    boost::unordered_flat_map<std::pair<std::uint32_t, std::int32_t>, std::int64_t> ticks;
    const bool has_lines = !profile_.lines.empty();
    for (std::size_t i = 0, count = profile_.samples.size(); i < count; ++i) {
      const std::uint32_t index = profile_.samples[i];
      if (index == Profile::kNoId) {
        context_.read.warnings.skipped("it names no known node", "sample", i + 1);
        continue;
      }
      ++nodes_[index].count;
      nodes_[index].time = checked_add(nodes_[index].time, duration_of(i));
      if (has_lines) ++ticks[{index, profile_.lines[i]}];
    }
    if (ticks.empty()) return;
    for (Profile::Node& node : profile_.nodes) node.ticks.clear();
    for (const auto& [key, count] : ticks)
      profile_.nodes[key.first].ticks.push_back({key.second, count});
  }

  void find_long_sample(const Functions& functions, LongSample& long_sample) const {
    for (const Node& node : nodes_) long_sample.count(node.count, node.time);
    // Only a sample that covers half of the profile matters, and it must include the middle.
    const std::vector<std::int64_t>& times = profile_.times;
    const std::int64_t middle = std::midpoint(times.front(), std::max(times.back(), end_));
    const auto sample =
        static_cast<std::size_t>(std::ranges::upper_bound(times, middle) - times.begin() - 1);
    if (profile_.samples[sample] == Profile::kNoId) return;
    const Symbols& symbols = context_.read.out.symbols().symbols();
    const Frame& frame = functions[profile_.nodes[profile_.samples[sample]].function].frame;
    const std::string_view name = symbols.strings[symbols.functions[frame.function].name];
    // A thread that was idle, and then gave no samples, most likely stayed idle.
    if (name == "(idle)") return;
    long_sample.offer(duration_of(sample), name, sample + 1 == times.size());
  }

  /// Divides the profile's duration among the nodes by their hit counts.
  void weigh_by_hits() {
    std::vector<std::int64_t> hits;
    hits.reserve(profile_.nodes.size());
    for (const Profile::Node& node : profile_.nodes) hits.push_back(node.self);
    const std::vector<std::int64_t> times = apportion(elapsed(start_, end_), hits);
    for (std::size_t index = 0; index < hits.size(); ++index)
      nodes_[index] = {hits[index], times[index]};
  }

  /// Makes a node's shares. A node without ticks gets a single share, which keeps the node's stack.
  void share_among_lines(std::size_t index, StackId stack, TickPlacer& placer) {
    Node& node = nodes_[index];
    node.first_share = node.unfilled = node.last_share = static_cast<std::uint32_t>(shares_.size());
    if (node.count == 0) return;
    std::vector<Tick>& ticks = profile_.nodes[index].ticks;
    if (ticks.empty() || stack == StackId::empty) {
      ticks.clear();
      shares_.push_back({stack, 0, node.count, node.time});
    }
    std::ranges::stable_sort(ticks, {}, &Tick::line);
    std::vector<std::int64_t> weights(ticks.size());
    std::ranges::transform(ticks, weights.begin(), &Tick::count);
    const std::vector<std::int64_t> counts = apportion(node.count, weights);
    const std::vector<std::int64_t> times = apportion(node.time, weights);
    StackBuilder& stacks = context_.read.out.stacks();
    std::int64_t count_end = 0;
    for (std::size_t i = 0; i < ticks.size(); ++i) {
      const LocationId leaf = placer.location_of(profile_.nodes[index].function, ticks[i]);
      shares_.push_back({stacks.push(stacks.caller(stack), leaf), ticks[i].line,
                         count_end += counts[i], times[i]});
    }
    node.last_share = static_cast<std::uint32_t>(shares_.size() - 1);
    if (profile_.samples.empty()) return;
    // A stride near the golden ratio spreads positions evenly. Being coprime with the count, it
    // visits each position exactly once.
    node.stride = static_cast<std::uint32_t>(share_of(node.count, 618, 1000));
    while (std::gcd<std::int64_t>(node.stride, node.count) != 1) ++node.stride;
  }

  void add_totals() {
    for (const Node& node : nodes_) {
      std::int64_t before = 0;
      for (std::uint32_t i = node.first_share; node.count > 0 && i <= node.last_share; ++i) {
        const Share& share = shares_[i];
        write(share.stack, share.count_end - std::exchange(before, share.count_end),
              share.time_left, std::nullopt);
      }
    }
  }

  /// Fills the sample table's columns directly. A file can have hundreds of millions of samples,
  /// which is too many to add one by one.
  void add_samples() {
    SampleTable& table = context_.read.out.samples();
    const std::size_t first = table.size();
    const std::size_t count = profile_.samples.size();
    context_.read.out.check_memory(count * (table.values.size() + 3) * sizeof(std::int64_t));
    const auto extend = [&](auto& column, auto value) {
      if (first == 0) column.reserve(with_room_to_split(count));
      column.resize(first + count, value);
      return column.data() + first;
    };
    extend(table.labels, labels_);
    for (std::size_t m = 0; m < table.values.size(); ++m) {
      extend(table.values[m], m == count_metric_ ? 1 : 0);
    }
    StackId* const stacks = extend(table.stack, StackId::empty);
    std::int64_t* const durations = table.values[time_metric_].data() + first;
    const bool has_lines = !profile_.lines.empty();
    for (std::size_t i = 0; i < count; ++i) {
      if (i % 65536 == 0) throw_if_stopped(context_.read.stop);
      if (profile_.samples[i] == Profile::kNoId) {
        // Keep the sample, with no cost, so that the columns stay aligned with the times.
        table.values[count_metric_][first + i] = 0;
        continue;
      }
      Node& node = nodes_[profile_.samples[i]];
      Share& share = has_lines ? share_at(node, profile_.lines[i]) : next_share(node);
      const std::int64_t duration = duration_of(i);
      stacks[i] = share.stack;
      durations[i] = has_lines ? duration : std::min(duration, share.time_left);
      share.time_left -= durations[i];
      if (durations[i] < duration)
        spill(node, profile_.times[i] + durations[i], duration - durations[i]);
    }
    if (first == 0) {
      table.time = std::move(profile_.times);
    } else {
      table.time.insert(table.time.end(), profile_.times.begin(), profile_.times.end());
    }
    for (const Piece& piece : pieces_) write(piece.stack, 0, piece.duration, piece.start);
  }

  /// Returns the share for the node's next sample.
  Share& next_share(Node& node) {
    // This binary search has no branches, because they would be mispredicted.
    Share* share = &shares_[node.first_share];
    for (std::uint32_t size = node.last_share - node.first_share + 1; size > 1; size -= size / 2) {
      share +=
          static_cast<std::size_t>(share[size / 2 - 1].count_end <= node.position) * (size / 2);
    }
    node.position += node.stride;
    node.position -= node.count * static_cast<std::int64_t>(node.position >= node.count);
    return *share;
  }

  Share& share_at(const Node& node, std::int32_t line) {
    return *std::ranges::lower_bound(&shares_[node.first_share], &shares_[node.last_share], line,
                                     {}, &Share::line);
  }

  /// Gives the time that does not fit in a sample's own share to the node's other shares.
  void spill(Node& node, std::int64_t start, std::int64_t duration) {
    for (; duration > 0 && node.unfilled <= node.last_share; ++node.unfilled) {
      Share& share = shares_[node.unfilled];
      const std::int64_t part = std::min(duration, share.time_left);
      if (part > 0) context_.held.keep(pieces_, {share.stack, start, part});
      start += part;
      duration -= part;
      share.time_left -= part;
      if (share.time_left > 0) return;
    }
  }

  void write(StackId stack, std::int64_t count, std::int64_t duration,
             std::optional<std::int64_t> start) {
    context_.samples.set(count_metric_, count);
    context_.samples.set(time_metric_, duration);
    context_.samples.add(stack, labels_, start);
  }

  Profile profile_;
  LabelSetId labels_;
  JsonContext& context_;
  std::size_t count_metric_;
  std::size_t time_metric_;
  std::int64_t start_ = 0;
  std::int64_t end_ = 0;
  std::vector<Node> nodes_;
  std::vector<Share> shares_;
  std::vector<Piece> pieces_;
};

}  // namespace

void add_cpu_profile(Profile profile, const Functions& functions, LabelSetId labels,
                     bool lines_known, LongSample& long_sample, JsonContext& context) {
  CpuSamples(std::move(profile), labels, context).add(functions, lines_known, long_sample);
}

}  // namespace emberline::v8
