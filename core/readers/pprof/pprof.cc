#include "core/readers/pprof/pprof.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <profile.pb.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/comments.h"
#include "core/readers/common/samples.h"
#include "core/readers/pprof/recording.h"
#include "core/readers/pprof/records.h"

// pprof's format is one protobuf message, `Profile` in core/profile.proto, and is usually gzipped.
// Go and many other profilers write it. Its tables refer to one another by id, and all text is an
// index into the table of strings:
//
//     sample     location ids (leaf first), one value for each metric, labels
//     location   mapping id, address, lines (innermost first), each with a function id
//     function   name, file, start line
//     mapping    a binary and its range of addresses
//
// The tables can come in any order, and Go writes the strings last. So records.cc first collects
// all records, and this file then resolves their references.
namespace emberline {
namespace {

std::int32_t line_number(std::int64_t value) {
  return value > 0 && value <= INT32_MAX ? static_cast<std::int32_t>(value) : 0;
}

/// Maps the ids that the file gives to one table's entries to the profile's ids.
template <class Id>
class IdMap {
 public:
  explicit IdMap(std::size_t count) : small_(count + 1) {}

  /// Returns false if `id` is 0 or was added before.
  bool add(std::uint64_t id, Id ours) {
    std::optional<Id>& known = id < small_.size() ? small_[id] : large_[id];
    return id != 0 && !std::exchange(known, ours);
  }
  std::optional<Id> find(std::uint64_t id) const {
    if (id < small_.size()) return small_[id];
    const auto found = large_.find(id);
    return found == large_.end() ? std::nullopt : found->second;
  }

 private:
  /// Nearly all files number their entries from 1, so most ids index this vector.
  std::vector<std::optional<Id>> small_;
  boost::unordered_flat_map<std::uint64_t, std::optional<Id>> large_;
};

/// Follows the references among a file's records, and fills the builder. Each table is read after
/// the tables that it refers to.
class Resolver {
 public:
  Resolver(ReadContext& context, pprof::Records records)
      : context_(context),
        out_(context.out),
        records_(std::move(records)),
        mappings_(records_.mappings.size()),
        functions_(records_.functions.size()) {
    if (const std::string damage = context.in.damage(); !damage.empty()) records_.damage = damage;
  }

  void resolve() {
    read_strings();
    read_header();
    read_mappings();
    read_functions();
    read_locations();
    read_labels();
    read_samples();
    if (!records_.damage.empty() && context_.in.damage().empty()) {
      context_.warnings.incomplete(records_.damage + "; what follows is missing");
    }
  }

 private:
  [[noreturn]] void fail(const std::string& what) const {
    throw bad_input(records_.damage.empty()
                        ? "it is cut short or damaged: " + what
                        : records_.damage +
                              ", and the rest is needed to read it; record or copy "
                              "it again");
  }

  /// Skips a bad record with a warning. If the file was cut short this fails instead, since a
  /// broken reference then means that part of a table is lost.
  void skip(const std::string& why, std::string_view table, std::size_t index) const {
    if (!records_.damage.empty()) fail(why);
    context_.warnings.skipped(why, table, index + 1);
  }

  /// Parses the messages and calls `take(message, index)` for each valid one. Then frees `all`.
  template <class Message, class Take>
  void parse_each(pprof::Messages& all, const std::string& table, Take take) {
    const pprof::Messages messages = std::move(all);
    Message message;
    for (std::size_t i = 0; i < messages.size(); ++i) {
      if (message.ParseFromArray(messages[i].data(), static_cast<int>(messages[i].size()))) {
        take(message, i);
      } else {
        skip("a " + table + " is malformed", table, i);
      }
      if (i % 4096 == 0) {
        throw_if_stopped(context_.stop);
        out_.check_memory(messages.bytes.size());
      }
    }
  }

  /// A duplicate id fails the load, because any cost could end up on the wrong entry.
  void require_unique(bool is_unique, std::uint64_t id, const char* table) const {
    if (is_unique) return;
    fail(std::string("two ") + table + "s have the id " + std::to_string(id) + ", or one has none");
  }

  StringId string(std::int64_t index) const {
    if (index < 0 || static_cast<std::size_t>(index) >= strings_.size()) {
      fail("it refers to string " + std::to_string(index) + ", but holds only " +
           std::to_string(strings_.size()));
    }
    return strings_[static_cast<std::size_t>(index)];
  }
  /// Any number of comments or metrics may name one long string, and a reply copies each again.
  std::string text(std::int64_t index) {
    constexpr std::size_t kCopies = 8;
    const std::string_view found = out_.symbols().symbols().strings[string(index)];
    copied_.add(kCopies * found.size());
    return std::string(found);
  }

  void read_strings() {
    if (records_.strings.size() == 0) fail("it has no table of names");
    if (!records_.strings[0].empty()) fail("its table of names does not start with an empty one");
    const pprof::Messages texts = std::move(records_.strings);
    out_.check_memory(texts.bytes.size() + texts.size() * 6 * sizeof(std::size_t));
    strings_ = out_.symbols().strings(texts.size(), [&](std::size_t i) { return texts[i]; });
  }

  void read_header() {
    pb::Profile header;
    if (!header.ParseFromString(records_.header)) fail("its list of metrics is malformed");
    for (const pb::ValueType& type : header.sample_type()) {
      out_.add_metric({text(type.type()), text(type.unit())});
    }
    Metadata& metadata = out_.metadata();
    metadata.time_nanos = header.time_nanos();
    metadata.duration_nanos = header.duration_nanos();
    metadata.period = header.period();
    metadata.period_type = {text(header.period_type().type()), text(header.period_type().unit())};
    metadata.default_metric = text(header.default_sample_type());
    metadata.doc_url = text(header.doc_url());
    metadata.drop_frames = text(header.drop_frames());
    metadata.keep_frames = text(header.keep_frames());
    for (const std::int64_t comment : header.comment()) metadata.comments.push_back(text(comment));
    // The format has no field for its writer, and few writers name themselves in a comment.
    if (std::ranges::count(metadata.comments, "Produced by async-profiler") > 0)
      metadata.writer = "async-profiler";
    if (find_comment(metadata.comments, kPyroscopeComment)) {
      metadata.writer = "Pyroscope";
      for (const std::string& comment : metadata.comments) {
        if (comment.starts_with(kWarningComment))
          context_.warnings.note(printable(comment.substr(kWarningComment.size())));
      }
    }
    if (header.recording().version() > 0) pprof::read_recording(header.recording(), context_);
  }

  void read_mappings() {
    parse_each<pb::Mapping>(records_.mappings, "mapping", [&](const pb::Mapping& m, std::size_t) {
      const Mapping mapping{string(m.filename()), string(m.build_id()), m.memory_start(),
                            m.memory_limit(),     m.file_offset(),      m.has_functions(),
                            m.has_filenames(),    m.has_line_numbers(), m.has_inline_frames()};
      require_unique(mappings_.add(m.id(), out_.symbols().mapping(mapping)), m.id(), "mapping");
    });
  }

  void read_functions() {
    parse_each<pb::Function>(
        records_.functions, "function", [&](const pb::Function& f, std::size_t) {
          const bool is_away = f.has_home_filename();
          const FunctionId function = out_.symbols().function(
              {string(f.name()), string(is_away ? f.home_filename() : f.filename()),
               line_number(is_away ? f.home_start_line() : f.start_line()),
               string(f.system_name())});
          require_unique(functions_.add(f.id(), {function, string(f.filename())}), f.id(),
                         "function");
        });
  }

  void read_locations() {
    std::vector<Frame> frames;
    Column<LocationId, LocationId> renamed;
    pprof::LocationNumbers& numbers = records_.location_numbers;
    parse_each<pb::Location>(
        records_.locations, "location", [&](const pb::Location& l, std::size_t i) {
          frames.clear();
          for (const pb::Line& line : l.line()) {
            const std::optional<Frame> known = functions_.find(line.function_id());
            if (!known) skip("a line names an unknown function", "location", i);
            Frame& frame = frames.emplace_back(known.value_or(Frame{}));
            frame.line = line_number(line.line());
            frame.column = line_number(line.column());
            frame.flags = static_cast<std::uint8_t>(line.flags());
          }
          std::ranges::reverse(frames);
          const MappingId binary = mappings_.find(l.mapping_id()).value_or(MappingId::none);
          const LocationId number = numbers.of(l.id());
          renamed.resize(numbers.size());
          require_unique(l.id() != 0 && renamed[number] == LocationId::none, l.id(), "location");
          renamed[number] = out_.symbols().location(frames, binary, l.address());
        });
    renamed.resize(numbers.size());
    all_locations_known_ = out_.stacks().rename_locations(renamed);
  }

  void read_labels() {
    const StringPool& strings = out_.symbols().symbols().strings;
    const std::optional<StringId> base_key = strings.find(kBaseLabel);
    const std::optional<StringId> base_text = strings.find("true");
    label_sets_.resize(records_.label_lists.size());
    is_base_.resize(records_.label_lists.size());
    std::vector<Label> labels;
    parse_each<pb::Sample>(
        records_.label_lists, "label", [&](const pb::Sample& sample, std::size_t i) {
          labels.clear();
          for (const pb::Label& l : sample.label()) {
            // As in pprof, a numeric label with neither a value nor a unit is dropped.
            const Label label{string(l.key()), string(l.str()), l.num(), string(l.num_unit())};
            if (!label.is_number()) {
              labels.push_back({label.key, label.text});
            } else if (l.str() == 0 && (l.num() != 0 || l.num_unit() != 0)) {
              labels.push_back(label);
            }
            if (label.key == base_key && label.text == base_text) is_base_[i] = true;
          }
          label_sets_[i] = out_.label_set(labels);
        });
  }

  /// Returns, for each stack, whether it contains a location that the file does not define.
  std::vector<bool> broken_stacks() const {
    const StackBuilder& stacks = out_.stacks();
    std::vector<bool> broken(stacks.all().size());
    for (const StackId stack : IdRange<StackId>{1, stacks.all().last}) {
      broken[index_of(stack)] =
          stacks.location(stack) == LocationId::none || broken[index_of(stacks.caller(stack))];
    }
    return broken;
  }

  /// Removes the samples that have a broken stack or the wrong number of values. The columns of
  /// values have entries only for samples with the right number, which `with_values` counts.
  void drop_bad_samples(SampleTable& samples) {
    const std::vector<bool> broken = broken_stacks();
    std::size_t kept = 0;
    std::size_t with_values = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const bool has_values = records_.value_counts[i] == samples.values.size();
      if (broken[index_of(samples.stack[i])]) {
        skip("a sample names an unknown location", "sample", i);
      } else if (!has_values) {
        skip("a sample has the wrong number of values", "sample", i);
      } else {
        samples.stack[kept] = samples.stack[i];
        samples.labels[kept] = samples.labels[i];
        for (auto& column : samples.values) column[kept] = column[with_values];
        ++kept;
      }
      with_values += has_values ? 1 : 0;
    }
    if (kept == 0 && samples.size() > 0) {
      fail("none of its samples fits its tables of locations and metrics");
    }
    samples.stack.resize(kept);
    samples.labels.resize(kept);
    for (auto& column : samples.values) column.resize(kept);
  }

  void read_samples() {
    SampleTable& samples = out_.samples();
    const std::size_t metrics = out_.metrics().size();
    samples.stack = std::move(records_.stacks);
    samples.labels = std::move(records_.labels);
    samples.values = std::move(records_.values[metrics]);
    samples.values.resize(metrics);
    if (!all_locations_known_ || records_.values.size() > 1) drop_bad_samples(samples);

    // A diff that pprof saved has the baseline's samples negated and labelled with `kBaseLabel`.
    // Recover the baseline from them, so that it opens as a comparison.
    if (std::ranges::find(is_base_, true) != is_base_.end()) {
      out_.check_memory(samples.bytes());
      samples.before = samples.values;
      for (auto& column : samples.before) {
        for (std::size_t s = 0; s < column.size(); ++s) {
          column[s] = is_base_[index_of(samples.labels[s])] ? -std::max(column[s], -INT64_MAX) : 0;
        }
      }
    }
    for (LabelSetId& labels : samples.labels) labels = label_sets_[index_of(labels)];
  }

  ReadContext& context_;
  ProfileBuilder& out_;
  Holdings copied_{out_};
  pprof::Records records_;
  std::vector<StringId> strings_;
  IdMap<MappingId> mappings_;
  /// For each function of the file, a frame in it without a line.
  IdMap<Frame> functions_;
  bool all_locations_known_ = true;
  // These are indexed like `Records::label_lists`.
  std::vector<LabelSetId> label_sets_;
  std::vector<bool> is_base_;
};

}  // namespace

void read_pprof(ReadContext& context) { Resolver(context, pprof::read_records(context)).resolve(); }

}  // namespace emberline
