#include "core/readers/otlp/samples.h"

#include <algorithm>
#include <ranges>

#include "core/base/text.h"
#include "core/readers/common/frames.h"

namespace emberline::otlp {
namespace {

/// The older layouts decode without an error, and would give wrong costs. There, the field that is
/// now a sample's attributes has its values.
void refuse_other_layouts(const Message& message) {
  const auto is_old = [&](const Sample& sample) {
    const auto is_no_attribute = [&](Index index) {
      return index > 0 && index >= message.attributes.size();
    };
    return (sample.values.empty() && sample.timestamps.empty() && !sample.attributes.empty()) ||
           std::ranges::any_of(sample.attributes, is_no_attribute);
  };
  bool has_old_samples = false;
  for (const Resource& resource : message.resources) {
    for (const Profile& profile : resource.profiles)
      has_old_samples |= std::ranges::any_of(profile.samples, is_old);
  }
  if (message.strings.empty() && !message.resources.empty()) {
    throw bad_input(
        "it is OpenTelemetry data (OTLP) with no dictionary, so it holds traces, metrics or logs, "
        "or profiles in an older layout, or it is cut short");
  }
  if (message.is_old || has_old_samples) {
    throw bad_input(
        "it has an older layout of OpenTelemetry's profiles than OTLP 1.10, in which the same "
        "fields mean other things; update the profiler, or download the profile as pprof");
  }
}

}  // namespace

/// Looks up the dictionary of one message, and adds each entry to the profile when it is first
/// used.
class Samples::Tables {
 public:
  Tables(const Message& message, Samples& owner)
      : message_(message), owner_(owner), out_(owner.context_.out) {}

  std::string_view string(Index index) const { return entry(message_.strings, index); }

  void add_label(const Attribute& attribute, std::vector<Label>& labels) const {
    std::string_view key = attribute.key.empty() ? string(attribute.key_string) : attribute.key;
    const std::string_view text = text_of(attribute);
    if (key == "thread.name") key = "thread";
    if (key == "thread.id" || key == "process.pid") {
      labels.push_back(out_.text_label(
          key == "thread.id" ? "tid" : "process",
          attribute.number ? std::to_string(*attribute.number) : std::string(text)));
    } else if (attribute.number) {
      SymbolBuilder& symbols = out_.symbols();
      labels.push_back({symbols.string(key),
                        {},
                        *attribute.number,
                        symbols.string(string(attribute.unit_string))});
    } else if (!text.empty()) {
      labels.push_back(out_.text_label(key, text));
    }
  }

  void add_labels(const Indexes& attributes, std::vector<Label>& labels) const {
    for (const Index index : attributes) add_label(entry(message_.attributes, index), labels);
  }

  /// Returns nothing if the stack or one of its locations is missing.
  std::optional<StackId> stack(Index index) {
    if (index >= stacks_.size()) return index == 0 ? std::optional(StackId::empty) : std::nullopt;
    if (stacks_[index]) return stacks_[index];
    check_depth(message_.stacks[index].size());
    std::vector<LocationId> leaf_first;
    for (const Index at : message_.stacks[index]) {
      if (at >= locations_.size()) return std::nullopt;
      if (locations_[at] == LocationId::none) locations_[at] = add_location(message_.locations[at]);
      leaf_first.push_back(locations_[at]);
    }
    return stacks_[index] = out_.stacks().from_leaf(leaf_first);
  }

 private:
  /// An index that is out of range gives an empty entry, and a warning.
  template <class T>
  const T& entry(const std::vector<T>& table, Index index) const {
    static const T kNone{};
    if (index < table.size()) return table[index];
    if (index > 0)
      owner_.context_.warnings.note(
          "its dictionary lacks entries that are used, so some names are missing");
    return kNone;
  }

  std::string_view text_of(const Attribute& attribute) const {
    return attribute.text.empty() ? string(attribute.text_string) : attribute.text;
  }

  LocationId add_location(const Location& location) {
    SymbolBuilder& symbols = out_.symbols();
    std::vector<Frame> frames;
    for (const Line& line : location.lines | std::views::reverse) {
      const Function& function = entry(message_.functions, line.function);
      const StringId file = symbols.string(string(function.file_string));
      const FunctionId id = symbols.function({symbols.string(string(function.name_string)), file,
                                              line_number(function.start_line),
                                              symbols.string(string(function.system_name_string))});
      frames.push_back({id, file, line_number(line.line), line_number(line.column)});
    }
    out_.check_memory(message_.bytes);
    return symbols.location(frames, mapping(location.mapping), location.address);
  }

  MappingId mapping(Index index) {
    if (index == 0) return MappingId::none;
    const auto [cached, is_first_use] = mappings_.try_emplace(index);
    if (!is_first_use) return cached->second;
    const Mapping& given = entry(message_.mappings, index);
    SymbolBuilder& symbols = out_.symbols();
    const StringId file = symbols.string(string(given.file_string));
    StringId build_id{};
    for (const Index at : given.attributes) {
      const Attribute& attribute = entry(message_.attributes, at);
      if (string(attribute.key_string) == "process.executable.build_id.gnu")
        build_id = symbols.string(text_of(attribute));
    }
    MappingId& known = owner_.mappings_[{file, build_id, given.start, given.limit, given.offset}];
    if (known == MappingId::none)
      known = symbols.mapping({file, build_id, given.start, given.limit, given.offset});
    return cached->second = known;
  }

  const Message& message_;
  Samples& owner_;
  ProfileBuilder& out_;
  std::map<Index, MappingId> mappings_;
  std::vector<LocationId> locations_ = std::vector<LocationId>(message_.locations.size());
  std::vector<std::optional<StackId>> stacks_ =
      std::vector<std::optional<StackId>>(message_.stacks.size());
};

void Samples::add(const Message& message) {
  refuse_other_layouts(message);
  Tables tables(message, *this);
  for (const Resource& resource : message.resources) {
    std::vector<Label> labels;
    for (const Attribute& attribute : resource.attributes) tables.add_label(attribute, labels);
    for (const Profile& profile : resource.profiles) add_profile(profile, labels, tables);
  }
}

/// A type that comes in a second unit is another metric, as in `cpu_count`.
std::size_t Samples::metric_of(const ValueType& type, const Tables& tables) {
  const std::string name(tables.string(type.type_string).empty() ? "samples"
                                                                 : tables.string(type.type_string));
  const std::string unit(tables.string(type.unit_string));
  const std::size_t metric = writer_.prefer(writer_.metric(name, unit));
  return context_.out.metrics()[metric].unit == unit ? metric
                                                     : writer_.metric(name + "_" + unit, unit);
}

void Samples::add_profile(const Profile& profile, const std::vector<Label>& labels,
                          Tables& tables) {
  if (profile.samples.empty()) return;
  Metadata& metadata = context_.out.metadata();
  if (metadata.period == 0 && profile.period > 0) {
    metadata.period = profile.period;
    metadata.period_type = {repair_utf8(tables.string(profile.period_type.type_string)),
                            repair_utf8(tables.string(profile.period_type.unit_string))};
  }
  if (profile.time_nanos > 0) {
    metadata.time_nanos =
        std::min(metadata.time_nanos == 0 ? INT64_MAX : metadata.time_nanos, profile.time_nanos);
    end_nanos_ = std::max(end_nanos_, saturating_add(profile.time_nanos, profile.duration_nanos));
  }
  const std::size_t metric = metric_of(profile.sample_type, tables);
  std::vector<Label> shared = labels;
  tables.add_labels(profile.attributes, shared);
  std::map<Indexes, LabelSetId> label_sets;
  for (const Sample& sample : profile.samples) {
    ++count_;
    const std::optional<StackId> stack = tables.stack(sample.stack);
    if (!stack) {
      context_.warnings.skipped("its stack is missing", "sample", count_);
      continue;
    }
    const auto [set, is_new] = label_sets.try_emplace(sample.attributes);
    if (is_new) {
      std::vector<Label> own = shared;
      tables.add_labels(sample.attributes, own);
      set->second = context_.out.label_set(own);
      context_.out.check_memory();
    }
    add_sample(sample, profile, metric, *stack, set->second);
  }
}

/// A timestamp without a value counts 1. Values without timestamps are sums over the profile's
/// time.
void Samples::add_sample(const Sample& sample, const Profile& profile, std::size_t metric,
                         StackId stack, LabelSetId labels) {
  const auto& [unused, attributes, values, timestamps] = sample;
  if (!timestamps.empty() && (values.empty() || values.size() == timestamps.size())) {
    for (std::size_t i = 0; i < timestamps.size(); ++i) {
      writer_.set(metric, values.empty() ? 1 : values[i]);
      writer_.add(stack, labels, timestamps[i]);
    }
    return;
  }
  std::int64_t sum = 0;
  for (const std::int64_t value : values) sum = checked_add(sum, value);
  context_.out.metrics()[metric].has_times = false;
  writer_.set(metric, sum);
  writer_.add(stack, labels,
              profile.time_nanos > 0 ? std::optional(profile.time_nanos) : std::nullopt);
}

void Samples::finish() {
  ProfileBuilder& out = context_.out;
  out.metadata().format = "OTLP";
  out.metadata().duration_nanos = elapsed(out.metadata().time_nanos, end_nanos_);
  if (std::ranges::any_of(out.metrics(), &Metric::has_times)) return;
  out.samples().time.clear();
  for (Metric& metric : out.metrics()) metric.has_times = true;
}

}  // namespace emberline::otlp
