#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>
#include <profile.pb.h>
#include <zlib.h>

#include "core/base/error.h"
#include "core/writers/writers.h"

namespace emberline {
namespace {

/// Writes a gzipped pprof `Profile` in parts, so that the whole message is never in memory. This
/// works because protobuf reads concatenated messages as one, appending their repeated fields.
class ProfileStream {
 public:
  ProfileStream(const Sink& sink, std::stop_token stop) : sink_(sink), stop_(std::move(stop)) {
    // Adding 16 to the window size makes zlib write a gzip header.
    constexpr int kGzipWindow = 15 + 16;
    if (deflateInit2(&zlib_, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~ProfileStream() { deflateEnd(&zlib_); }
  ProfileStream(const ProfileStream&) = delete;
  ProfileStream& operator=(const ProfileStream&) = delete;

  /// Returns the message to which the caller should add a record of about `size` values. The call
  /// may flush the previous part, which invalidates references to earlier records.
  pb::Profile& part(std::size_t size = 1) {
    constexpr std::size_t kPartSize = 1 << 15;
    if (held_ > kPartSize) flush(Z_NO_FLUSH);
    held_ += size + 1;
    return part_;
  }

  /// Returns the text's index in the string table, which `finish` writes.
  std::int64_t string(std::string_view text) { return index_of(strings_.intern(text)); }

  void set_type(pb::ValueType& type, const Metric& metric) {
    type.set_type(string(metric.name));
    // The format has only integers, so a scale is written into the unit, as in `seconds/1000`.
    type.set_unit(
        string(metric.scale == 1 ? metric.unit : metric.unit + "/" + std::to_string(metric.scale)));
  }

  void add_times(const Metadata& metadata) {
    pb::Profile& header = part();
    header.set_time_nanos(metadata.time_nanos);
    header.set_duration_nanos(metadata.duration_nanos);
    header.set_period(metadata.period);
    set_type(*header.mutable_period_type(), metadata.period_type);
  }

  void finish() {
    for (std::uint32_t i = 0; i < strings_.size(); ++i) {
      const std::string_view text = strings_[StringId{i}];
      part(text.size()).add_string_table(text.data(), text.size());
    }
    flush(Z_FINISH);
  }

 private:
  void flush(int mode) {
    throw_if_stopped(stop_);
    part_.SerializeToString(&encoded_);
    part_.Clear();
    held_ = 0;
    zlib_.next_in = reinterpret_cast<Bytef*>(encoded_.data());
    zlib_.avail_in = static_cast<uInt>(encoded_.size());
    do {
      zlib_.next_out = reinterpret_cast<Bytef*>(deflated_.data());
      zlib_.avail_out = static_cast<uInt>(deflated_.size());
      deflate(&zlib_, mode);
      sink_({deflated_.data(), deflated_.size() - zlib_.avail_out});
    } while (zlib_.avail_out == 0);
  }

  const Sink& sink_;
  std::stop_token stop_;
  z_stream zlib_{};
  StringPool strings_;
  pb::Profile part_;
  std::size_t held_ = 0;
  std::string encoded_;
  std::string deflated_ = std::string(1 << 16, '\0');
};

/// Turns a view's frames back into pprof locations. A location is a chain: a frame followed by the
/// calls that were inlined into it. Filters may have removed some of a location's frames, so the
/// profile's own locations cannot be reused. A chain's index in `all()` is its location id.
class Chains {
 public:
  struct Chain {
    FrameId innermost{};
    /// The chain that `innermost` is inlined into, or 0 if there is none.
    std::uint32_t outer = 0;
    /// Whether some sample's stack has this chain as a location, and not only as part of one.
    bool used = false;
  };

  Chains(const FrameTree& tree, bool keep_inlining)
      : tree_(tree), keep_inlining_(keep_inlining), alone_(tree.symbols->frames.size()) {}

  /// Returns the location ids of a node's stack, root first. The result is valid until the next
  /// call. Nodes must be passed in preorder, because only the difference from the last stack is
  /// computed.
  const std::vector<std::uint64_t>& stack_of(NodeId node) {
    while (!path_.empty() && node >= tree_.end[path_.back()]) pop();
    const NodeId known = path_.empty() ? NodeId::root : path_.back();
    const std::size_t first_new = path_.size();
    for (; node != known; node = tree_.parent[node]) path_.push_back(node);
    std::reverse(path_.begin() + static_cast<std::ptrdiff_t>(first_new), path_.end());
    for (std::size_t i = first_new; i < path_.size(); ++i) push(tree_.frame[path_[i]]);
    if (!stack_.empty()) chains_[stack_.back()].used = true;
    return stack_;
  }

  const std::vector<Chain>& all() const { return chains_; }

 private:
  /// Whether the frame is inlined into the chain on top of the stack.
  bool extends_top(FrameId id) const {
    if (!keep_inlining_ || stack_.empty() || (tree_.flags[id] & kInlinedFrame) == 0) return false;
    const auto& frames = tree_.symbols->frames;
    const FrameId top = chains_[stack_.back()].innermost;
    return (frames[id].flags & kInlinedFrame) != 0 ||
           (frames[id].location == frames[top].location && id > top);
  }

  void push(FrameId frame) {
    const auto outer = static_cast<std::uint32_t>(extends_top(frame) ? stack_.back() : 0);
    std::uint32_t& id =
        outer == 0 ? alone_[frame] : inlined_[std::uint64_t{outer} << 32 | index_of(frame)];
    if (id == 0) {
      id = static_cast<std::uint32_t>(chains_.size());
      chains_.push_back({frame, outer});
    }
    if (outer != 0) {
      stack_.pop_back();
    } else if (!stack_.empty()) {
      chains_[stack_.back()].used = true;
    }
    stack_.push_back(id);
  }

  void pop() {
    path_.pop_back();
    stack_.back() = chains_[stack_.back()].outer;
    if (stack_.back() == 0) stack_.pop_back();
  }

  const FrameTree& tree_;
  bool keep_inlining_;
  std::vector<Chain> chains_{Chain{}};
  /// The chains that exist: those of a single frame by frame, and the others by (outer, frame).
  Column<FrameId, std::uint32_t> alone_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> inlined_;
  /// The current stack, as nodes in `path_` and as chains in `stack_`.
  std::vector<NodeId> path_;
  std::vector<std::uint64_t> stack_;
};

class PprofWriter {
 public:
  /// With a `recording`, the fields that only Emberline reads are written too.
  PprofWriter(const Analysis& analysis, const Recording* recording, const Sink& sink)
      : analysis_(analysis),
        recording_(recording),
        symbols_(analysis.symbols()),
        out_(sink, analysis.stop()),
        // Inverted stacks get one location for each frame: a caller cannot be inlined into its
        // callee.
        chains_(analysis.tree(), !analysis.view().invert),
        has_names_(symbols_.mappings.size()) {}

  void write() {
    write_header();
    write_samples();
    write_locations();
    write_mappings();
    out_.finish();
  }

 private:
  std::int64_t string(StringId id) { return out_.string(symbols_.strings[id]); }

  /// `drop_frames` is left out on purpose: the stacks are already pruned, and must not be pruned
  /// twice.
  void write_header() {
    const Profile& profile = analysis_.profile();
    for (const Metric& metric : profile.metrics)
      out_.set_type(*out_.part().add_sample_type(), metric);
    out_.add_times(profile.metadata);
    out_.part().set_default_sample_type(out_.string(analysis_.metric().name));
    out_.part().set_doc_url(out_.string(profile.metadata.doc_url));
    for (const std::string& comment : profile.metadata.comments) {
      out_.part().add_comment(out_.string(comment));
    }
    if (recording_ != nullptr) describe_recording(*out_.part().mutable_recording());
  }

  void describe_recording(pb::Recording& to) const {
    const Metadata& metadata = analysis_.profile().metadata;
    to.set_version(1);
    to.set_format(metadata.format);
    to.set_writer(metadata.writer);
    to.set_line_quality(static_cast<std::int32_t>(metadata.line_quality));
    to.set_line_caveat(metadata.line_caveat);
    for (const auto& [path, sha256] : metadata.source_checksums) {
      pb::SourceChecksum& entry = *to.add_source_checksum();
      entry.set_path(path);
      entry.set_sha256(sha256);
    }
    to.set_estimated_stacks(metadata.estimated_stacks);
    for (const std::string& word : recording_->command) to.add_command(word);
    to.set_profiler(recording_->profiler);
    to.set_status(recording_->status);
    to.set_signal(recording_->signal);
    to.set_interrupted(recording_->interrupted);
    to.set_failed(recording_->failed);
    to.set_wall_nanos(recording_->wall_nanos);
    to.set_last_output(recording_->last_output);
    for (const std::string& note : recording_->notes) to.add_note(note);
    to.set_held_metric(metadata.held_metric);
    for (const Metric& metric : analysis_.profile().metrics) {
      if (!metric.has_times) to.add_metric_without_times(metric.name);
    }
  }

  void write_times_of(std::uint32_t sample) {
    const SampleTable& samples = analysis_.profile().samples;
    pb::Recording& to = *out_.part().mutable_recording();
    to.add_sample_time(samples.time[sample]);
    if (samples.held.empty()) return;
    to.add_sample_held(samples.held[sample]);
    to.add_sample_lifetime(samples.lifetime[sample]);
  }

  void write_samples() {
    const SampleTable& samples = analysis_.profile().samples;
    // `Chains` needs the samples in the order of the tree, where neighbours share most of their
    // stack.
    std::vector<std::pair<NodeId, std::uint32_t>> order;
    for (std::uint32_t s = 0; s < samples.size(); ++s) {
      if (analysis_.keeps(s)) order.emplace_back(analysis_.node_of(s), s);
    }
    std::ranges::sort(order);

    const std::vector<MetricValues> metrics = analysis_.all_values();
    std::vector<std::int64_t> values(metrics.size());
    const bool compares_ranges = analysis_.view().base_range.has_value();
    for (const auto& [node, s] : order) {
      const std::vector<Label> labels = analysis_.labels(samples.labels[s]);
      if (!compares_ranges) {
        std::ranges::transform(metrics, values.begin(),
                               [s = s](const auto& m) { return m.value(s); });
        write_sample(node, values, labels, false);
        if (recording_ != nullptr && !samples.time.empty()) write_times_of(s);
        continue;
      }
      // Two time ranges are written as pprof writes a diff of two files: the baseline's samples are
      // negated and labelled.
      for (const bool is_base : {false, true}) {
        std::ranges::transform(metrics, values.begin(), [is_base, s = s](const auto& m) {
          return is_base ? -m.sides(s).before : m.sides(s).after;
        });
        if (std::ranges::count(values, 0) < std::ssize(values))
          write_sample(node, values, labels, is_base);
      }
    }
  }

  void write_sample(NodeId node, const std::vector<std::int64_t>& values,
                    const std::vector<Label>& labels, bool is_base) {
    const std::vector<std::uint64_t>& stack = chains_.stack_of(node);
    pb::Sample& sample = *out_.part(stack.size() + values.size() + labels.size()).add_sample();
    if (analysis_.view().invert) {
      sample.mutable_location_id()->Add(stack.begin(), stack.end());
    } else {
      sample.mutable_location_id()->Add(stack.rbegin(), stack.rend());
    }
    sample.mutable_value()->Add(values.begin(), values.end());
    for (const Label& from : labels) {
      pb::Label& label = *sample.add_label();
      label.set_key(string(from.key));
      label.set_str(string(from.text));
      label.set_num(from.number);
      label.set_num_unit(string(from.unit));
    }
    if (is_base) {
      pb::Label& label = *sample.add_label();
      label.set_key(out_.string(kBaseLabel));
      label.set_str(out_.string("true"));
    }
  }

  /// Returns the id of the frame's function, and adds the function to `part` on first use. In pprof
  /// a line has no file of its own, so a function gets one entry for each file that it spans.
  std::uint64_t function_id(const Frame& frame, pb::Profile& part) {
    const auto [entry, is_new] =
        functions_.try_emplace(std::uint64_t{index_of(frame.function)} << 32 | index_of(frame.file),
                               functions_.size() + 1);
    if (!is_new) return entry->second;
    const Function& from = symbols_.functions[frame.function];
    pb::Function& function = *part.add_function();
    function.set_id(entry->second);
    function.set_name(string(from.name));
    function.set_filename(string(frame.file));
    if (frame.file == from.file) {
      function.set_start_line(from.start_line);
    } else if (recording_ != nullptr) {
      function.set_home_filename(string(from.file));
      function.set_home_start_line(from.start_line);
    }
    // pprof cuts brackets out of a name that equals its system name, which erases `<module>`.
    const bool would_be_cut =
        from.name == from.system_name &&
        symbols_.strings[from.name].find_first_of("<>[]:") != std::string::npos;
    if (!would_be_cut) function.set_system_name(string(from.system_name));
    return entry->second;
  }

  void write_locations() {
    const std::vector<Chains::Chain>& chains = chains_.all();
    std::size_t last_size = 0;
    for (std::uint32_t id = 1; id < chains.size(); ++id) {
      if (!chains[id].used) continue;
      pb::Profile& part = out_.part(last_size + 8);
      pb::Location& location = *part.add_location();
      const Location& from = symbols_.location_of(chains[id].innermost);
      location.set_id(id);
      location.set_mapping_id(index_of(from.mapping));
      location.set_address(from.address);
      for (std::uint32_t at = id; at != 0; at = chains[at].outer) {
        const Frame& frame = symbols_.frames[chains[at].innermost];
        const bool is_blank = frame.function == FunctionId::unknown &&
                              frame.file == StringId::empty && frame.line == 0 &&
                              (recording_ == nullptr || frame.flags == 0);
        if (is_blank && chains[id].outer == 0) break;
        pb::Line& line = *location.add_line();
        line.set_function_id(function_id(frame, part));
        line.set_line(frame.line);
        line.set_column(frame.column);
        if (recording_ != nullptr) line.set_flags(frame.flags);
        has_names_[from.mapping] = true;
      }
      last_size = static_cast<std::size_t>(location.line_size());
    }
  }

  void write_mappings() {
    for (const MappingId id : ids(symbols_.mappings, 1)) {
      const Mapping& from = symbols_.mappings[id];
      pb::Mapping& mapping = *out_.part(8).add_mapping();
      mapping.set_id(index_of(id));
      mapping.set_memory_start(from.start);
      mapping.set_memory_limit(from.limit);
      mapping.set_file_offset(from.offset);
      mapping.set_filename(string(from.file));
      mapping.set_build_id(string(from.build_id));
      // A module that is known only by name is marked as symbolized. Otherwise pprof would look for
      // its binary and replace the names written here.
      mapping.set_has_functions(from.has_functions || (from.limit == 0 && has_names_[id]));
      mapping.set_has_filenames(from.has_filenames);
      mapping.set_has_line_numbers(from.has_line_numbers);
      mapping.set_has_inline_frames(from.has_inline_frames);
    }
  }

  const Analysis& analysis_;
  const Recording* recording_;
  const Symbols& symbols_;
  ProfileStream out_;
  Chains chains_;
  boost::unordered_flat_map<std::uint64_t, std::uint64_t> functions_;
  /// Whether any location that was written for the mapping has a function.
  Column<MappingId, bool> has_names_;
};

}  // namespace

void write_pprof(const Analysis& analysis, const Sink& sink) {
  PprofWriter(analysis, nullptr, sink).write();
}

void write_recording(const Analysis& analysis, const Recording& recording, const Sink& sink) {
  PprofWriter(analysis, &recording, sink).write();
}

void write_topproto(const Analysis& analysis, const TrimOptions& options, const Sink& sink) {
  const CallTable table = tree(analysis, options);
  ProfileStream out(sink, analysis.stop());
  for (const char* name : {"cum", "flat"}) {
    out.set_type(*out.part().add_sample_type(), {name, table.unit, table.scale});
  }
  out.add_times(analysis.profile().metadata);
  std::uint64_t id = 0;
  for (const Row& row : table.rows) {
    pb::Profile& part = out.part(16);
    pb::Function& function = *part.add_function();
    function.set_id(++id);
    function.set_name(out.string(row.name));
    function.set_filename(out.string(row.file));
    pb::Location& location = *part.add_location();
    location.set_id(id);
    if (row.address) location.set_address(std::stoull(*row.address, nullptr, 16));
    pb::Line& line = *location.add_line();
    line.set_function_id(id);
    line.set_line(row.line);
    line.set_column(row.column.value_or(0));
    pb::Sample& sample = *part.add_sample();
    sample.add_location_id(id);
    sample.add_value(row.total);
    sample.add_value(row.self);
  }
  out.finish();
}

}  // namespace emberline
