#include "core/readers/pprof/pprof.h"

#include <algorithm>

#include <profile.pb.h>

#include "core/base/error.h"
#include "core/readers/pprof/records.h"

namespace emberline {
namespace {

std::int32_t line_number(std::int64_t value) {
  return value > 0 && value <= INT32_MAX ? static_cast<std::int32_t>(value) : 0;
}

/// Follows the references among a file's records, and fills the builder.
class Resolver {
 public:
  Resolver(ReadContext& context, pprof::Records records)
      : context_(context), out_(context.out), records_(std::move(records)) {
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
      context_.warnings.note(records_.damage + "; what follows is missing");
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

  /// One bad record is skipped. After a cut, a missing one means that the tables are lost.
  void skip(const std::string& why, std::string_view table, std::size_t index) const {
    if (!records_.damage.empty()) fail(why);
    context_.warnings.skipped(why, table, index + 1);
  }

  /// Calls `take(message, index)` for each one that parses.
  template <class Message, class Take>
  void each(const pprof::Messages& messages, const std::string& table, Take take) {
    Message message;
    for (std::size_t i = 0; i < messages.size(); ++i) {
      if (message.ParseFromArray(messages[i].data(), static_cast<int>(messages[i].size()))) {
        take(message, i);
      } else {
        skip("a " + table + " is malformed", table, i);
      }
      if (i % 4096 == 0) {
        throw_if_stopped(context_.stop);
        out_.check_memory();
      }
    }
  }

  template <class Id>
  void define(boost::unordered_flat_map<std::uint64_t, Id>& known, std::uint64_t id, Id value,
              const std::string& table) {
    // With two meanings for one id, any figure could be wrong.
    if (id == 0 || !known.emplace(id, value).second) {
      fail("two " + table + "s have the id " + std::to_string(id) + ", or one has none");
    }
  }

  StringId string(std::int64_t index) const {
    if (index < 0 || static_cast<std::size_t>(index) >= strings_.size()) {
      fail("it refers to string " + std::to_string(index) + ", but holds only " +
           std::to_string(strings_.size()));
    }
    return strings_[static_cast<std::size_t>(index)];
  }
  std::string text(std::int64_t index) const {
    return std::string(out_.symbols().symbols().strings[string(index)]);
  }

  void read_strings() {
    if (records_.strings.size() == 0) fail("it has no table of names");
    if (!records_.strings[0].empty()) fail("its table of names does not start with an empty one");
    for (std::size_t i = 0; i < records_.strings.size(); ++i) {
      strings_.push_back(out_.symbols().string(records_.strings[i]));
    }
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
  }

  void read_mappings() {
    each<pb::Mapping>(records_.mappings, "mapping", [&](const pb::Mapping& m, std::size_t) {
      const Mapping mapping{string(m.filename()), string(m.build_id()), m.memory_start(),
                            m.memory_limit(),     m.file_offset(),      m.has_functions(),
                            m.has_filenames(),    m.has_line_numbers(), m.has_inline_frames()};
      define(mappings_, m.id(), out_.symbols().mapping(mapping), "mapping");
    });
  }

  void read_functions() {
    each<pb::Function>(records_.functions, "function", [&](const pb::Function& f, std::size_t) {
      const Function function{string(f.name()), string(f.filename()), line_number(f.start_line()),
                              string(f.system_name())};
      define(functions_, f.id(), out_.symbols().function(function), "function");
    });
  }

  void read_locations() {
    std::vector<Frame> frames;
    boost::unordered_flat_map<std::uint64_t, LocationId> locations;
    each<pb::Location>(records_.locations, "location", [&](const pb::Location& l, std::size_t i) {
      frames.clear();
      for (const pb::Line& line : l.line()) {
        const auto function = functions_.find(line.function_id());
        if (function == functions_.end()) skip("a line names an unknown function", "location", i);
        frames.push_back(
            {.function = function == functions_.end() ? FunctionId::unknown : function->second,
             .line = line_number(line.line()),
             .column = line_number(line.column())});
      }
      std::ranges::reverse(frames);
      const auto mapping = mappings_.find(l.mapping_id());
      const MappingId binary = mapping == mappings_.end() ? MappingId::none : mapping->second;
      define(locations, l.id(), out_.symbols().location(frames, binary, l.address()), "location");
    });

    Column<LocationId, LocationId> renamed;
    for (const auto& [id, location] : locations) {
      const LocationId number = records_.location_numbers.of(id);
      renamed.resize(records_.location_numbers.size());
      renamed[number] = location;
    }
    renamed.resize(records_.location_numbers.size());
    out_.stacks().rename_locations(renamed);
  }

  void read_labels() {
    const Symbols& symbols = out_.symbols().symbols();
    label_sets_.resize(records_.label_lists.size());
    is_base_.resize(records_.label_lists.size());
    std::vector<Label> labels;
    each<pb::Sample>(records_.label_lists, "label", [&](const pb::Sample& sample, std::size_t i) {
      labels.clear();
      for (const pb::Label& l : sample.label()) {
        const Label label{string(l.key()), string(l.str()), l.num(), string(l.num_unit())};
        if (!label.is_number()) {
          labels.push_back({label.key, label.text});
        } else if (l.str() == 0 && (l.num() != 0 || l.num_unit() != 0)) {
          labels.push_back(label);
        }
        if (symbols.strings[label.key] == kBaseLabel && symbols.strings[label.text] == "true") {
          is_base_[i] = true;
        }
      }
      label_sets_[i] = out_.label_set(labels);
    });
  }

  void read_samples() {
    const StackBuilder& stacks = out_.stacks();
    std::vector<bool> broken(stacks.all().size());
    for (const StackId stack : IdRange<StackId>{1, stacks.all().last}) {
      if (stacks.location(stack) == LocationId::none || broken[row(stacks.caller(stack))]) {
        broken[row(stack)] = true;
      }
    }

    SampleTable& samples = out_.samples();
    const std::size_t metrics = out_.metrics().size();
    for (auto& column : samples.values) column.reserve(records_.values.size() / metrics);
    // A diff that pprof saved is still a comparison.
    if (std::ranges::find(is_base_, true) != is_base_.end()) samples.before.resize(metrics);

    std::span<const std::int64_t> rest = records_.values;
    for (std::size_t i = 0; i < records_.samples.size(); ++i) {
      const pprof::Records::Sample& sample = records_.samples[i];
      const auto values = rest.first(sample.value_count);
      rest = rest.subspan(sample.value_count);
      if (broken[row(sample.stack)]) {
        skip("a sample names an unknown location", "sample", i);
      } else if (values.size() != metrics) {
        skip("a sample has not one value for each metric", "sample", i);
      } else {
        out_.add_sample(sample.stack, values, label_sets_[sample.label_list]);
        for (std::size_t m = 0; m < samples.before.size(); ++m) {
          samples.before[m].push_back(is_base_[sample.label_list] ? -std::max(values[m], -INT64_MAX)
                                                                  : 0);
        }
      }
    }
    if (samples.size() == 0 && !records_.samples.empty()) {
      fail("none of its samples fits its tables of locations and metrics");
    }
  }

  ReadContext& context_;
  ProfileBuilder& out_;
  pprof::Records records_;
  std::vector<StringId> strings_;
  boost::unordered_flat_map<std::uint64_t, MappingId> mappings_;
  boost::unordered_flat_map<std::uint64_t, FunctionId> functions_;
  std::vector<LabelSetId> label_sets_;
  std::vector<bool> is_base_;
};

}  // namespace

void read_pprof(ReadContext& context) { Resolver(context, pprof::read_records(context)).resolve(); }

}  // namespace emberline
