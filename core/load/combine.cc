#include "core/load/combine.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/intern_table.h"
#include "core/base/parallel.h"
#include "core/load/reconcile.h"
#include "core/load/sides.h"
#include "core/model/profile_builder.h"

namespace emberline {
namespace {

void add_checked(std::int64_t& sum, std::int64_t value) {
  if (__builtin_add_overflow(sum, value, &sum)) {
    throw bad_input("the profiles' values add up to more than a 64-bit number holds");
  }
}

/// Keeps the earliest start, the sum of the durations, the longest period, every distinct comment,
/// and the least exact line quality. The writer is kept only if all inputs have the same.
void merge_metadata(Metadata& into, const Metadata& from, std::set<std::string>& known_comments) {
  if (into.format != from.format) into.format = "mixed";
  if (into.writer != from.writer) into.writer.clear();
  if (into.time_nanos == 0 || (from.time_nanos != 0 && from.time_nanos < into.time_nanos)) {
    into.time_nanos = from.time_nanos;
  }
  add_checked(into.duration_nanos, from.duration_nanos);
  into.period = std::max(into.period, from.period);
  for (const std::string& comment : from.comments) {
    if (known_comments.insert(comment).second) into.comments.push_back(comment);
  }
  if (into.default_metric.empty()) into.default_metric = from.default_metric;
  if (into.held_metric.empty()) into.held_metric = from.held_metric;
  if (into.doc_url.empty()) into.doc_url = from.doc_url;
  into.line_quality = std::max(into.line_quality, from.line_quality);
  if (into.line_caveat.empty()) into.line_caveat = from.line_caveat;
  add_checksums(into.source_checksums, from.source_checksums);
  into.estimated_stacks |= from.estimated_stacks;
}

/// How an input's values enter the result. Those of a baseline are negated; see `BaseMode`. The
/// samples of a `part` are not summed with others, and keep their times.
enum class Role { added, diff_base, subtracted_base, part };

/// A sample's index plus 1, because `InternTable` reserves 0.
enum class SampleNumber : std::uint32_t {};

/// Sums profiles that `reconcile` has given the same metrics. Samples with equal stacks and labels
/// become one sample. Each `add_…` step copies one table of an input, and maps the input's ids to
/// the ids in the result.
class Merger {
 public:
  Merger(const std::vector<NamedProfile>& inputs, bool comparison, const Limits& limits)
      : out_(limits) {
    const Profile& first = inputs.front().profile;
    for (const NamedProfile& input : inputs) max_samples_ += input.profile.samples.size();
    out_.metadata() = first.metadata;
    out_.metadata().duration_nanos = 0;
    comments_ = {first.metadata.comments.begin(), first.metadata.comments.end()};
    for (const Metric& metric : first.metrics) out_.add_metric(metric);
    if (comparison) out_.samples().before.resize(first.metrics.size());
  }

  /// Takes the input by value, so that its memory is freed before the next input is added.
  void add(NamedProfile named, Role role, const std::stop_token& stop) {
    const Profile& input = named.profile;
    merge_metadata(out_.metadata(), input.metadata, comments_);
    const StringPool& texts = input.symbols.strings;
    const std::vector<StringId> strings = out_.symbols().strings(
        texts.size(), [&](std::size_t i) { return texts[static_cast<StringId>(i)]; });
    strings_.assign(strings.begin(), strings.end());
    const auto locations = add_locations(input.symbols);
    throw_if_stopped(stop);
    Column<StackId, StackId> stacks(input.stacks.caller.size());
    for (const StackId stack : ids(stacks, 1)) {
      stacks[stack] = out_.stacks().push(stacks[input.stacks.caller[stack]],
                                         locations[input.stacks.location[stack]]);
    }
    throw_if_stopped(stop);
    const auto label_sets = add_label_sets(input.label_sets, role);
    role == Role::part ? append_samples(input, stacks, label_sets)
                       : add_samples(input.samples, role, stacks, label_sets);
  }

  std::size_t sample_count() { return out_.samples().size(); }
  void keep_later_samples_apart() { sample_numbers_ = {}; }

  Profile finish() && {
    sample_numbers_ = {};
    return std::move(out_).finish();
  }

 private:
  /// Gives a binary one mapping, at whatever address each run loaded it. As in pprof, a binary is
  /// known by its build id (or else its path), its offset, and its size in pages.
  MappingId add_mapping(Mapping mapping) {
    constexpr std::uint64_t kPage = 0x1000;
    mapping.file = strings_[mapping.file];
    mapping.build_id = strings_[mapping.build_id];
    const std::tuple key(mapping.build_id != StringId::empty ? mapping.build_id : mapping.file,
                         mapping.offset, (mapping.limit - mapping.start + kPage - 1) / kPage);
    const auto [entry, is_new] = mappings_.try_emplace(key);
    if (is_new) entry->second = out_.symbols().mapping(mapping);
    return entry->second;
  }

  Column<LocationId, LocationId> add_locations(const Symbols& from) {
    SymbolBuilder& to = out_.symbols();
    Column<MappingId, MappingId> mappings{MappingId::none};
    for (const MappingId id : ids(from.mappings, 1)) mappings.add(add_mapping(from.mappings[id]));
    Column<FunctionId, FunctionId> functions;
    for (const Function& f : from.functions) {
      functions.add(
          to.function({strings_[f.name], strings_[f.file], f.start_line, strings_[f.system_name]}));
    }

    Column<LocationId, LocationId> locations{LocationId::none};
    std::vector<Frame> frames;
    for (const LocationId id : ids(from.locations, 1)) {
      const Location& location = from.locations[id];
      frames.clear();
      for (const FrameId frame_id : location.frames) {
        Frame& frame = frames.emplace_back(from.frames[frame_id]);
        frame.function = functions[frame.function];
        frame.file = strings_[frame.file];
      }
      const MappingId mapping = mappings[location.mapping];
      // Rebase the address onto the merged mapping, so that equal code has equal addresses.
      const std::uint64_t address = location.address - from.mappings[location.mapping].start +
                                    to.symbols().mappings[mapping].start;
      locations.add(to.location(frames, mapping, address));
    }
    return locations;
  }

  Column<LabelSetId, LabelSetId> add_label_sets(const LabelSets& from, Role role) {
    Column<LabelSetId, LabelSetId> sets;
    std::vector<Label> labels;
    for (const LabelSetId id : from.all()) {
      labels.clear();
      for (const Label& label : from[id]) {
        labels.push_back(
            {strings_[label.key], strings_[label.text], label.number, strings_[label.unit]});
      }
      if (role == Role::diff_base) {
        const Label base = out_.text_label(kBaseLabel, "true");
        std::erase_if(labels, [&](const Label& label) { return label.key == base.key; });
        labels.push_back(base);
      }
      const LabelSetId set = sets[sets.add(out_.label_set(labels))];
      if (index_of(set) >= is_base_.size())
        is_base_.resize(index_of(set) + 1, role == Role::diff_base);
    }
    return sets;
  }

  /// Returns the index of the sample with this stack and these labels, and appends the sample if it
  /// is new. The caller then extends the columns of values.
  std::uint32_t find_sample(StackId stack, LabelSetId labels) {
    SampleTable& to = out_.samples();
    const auto next_number = static_cast<SampleNumber>(to.size() + 1);
    // The two sides of a diff often share a stack but never their labels, so each side gets its own
    // hint.
    const std::size_t hint =
        2 * std::size_t{index_of(stack)} + (is_base_[index_of(labels)] ? 1 : 0);
    const SampleNumber number = sample_numbers_.find_or_add(
        next_number, hint, [&] { return hash_of(stack, labels); },
        [&](SampleNumber other) {
          return to.labels[index_of(other) - 1] == labels && to.stack[index_of(other) - 1] == stack;
        });
    if (number == next_number) {
      to.stack.push_back(stack);
      to.labels.push_back(labels);
    }
    return index_of(number) - 1;
  }

  void add_samples(const SampleTable& from, Role role, const Column<StackId, StackId>& stacks,
                   const Column<LabelSetId, LabelSetId>& label_sets) {
    SampleTable& to = out_.samples();
    to.stack.reserve(max_samples_);
    to.labels.reserve(max_samples_);
    // Separate simple loops let the processor overlap their cache misses.
    std::vector<StackId> stack_of(from.size());
    for (std::size_t s = 0; s < from.size(); ++s) stack_of[s] = stacks[from.stack[s]];
    const std::size_t known = to.size();
    std::vector<std::uint32_t> targets(from.size());
    for (std::size_t s = 0; s < from.size(); ++s) {
      targets[s] = find_sample(stack_of[s], label_sets[from.labels[s]]);
    }
    const std::size_t columns = to.values.size() + to.before.size();
    out_.check_memory((to.size() - known) * columns * sizeof(std::int64_t));
    const auto add_column = [&](std::vector<std::int64_t>& sums, const auto& values, int sign) {
      sums.reserve(max_samples_);
      sums.resize(to.size());
      for (std::size_t s = 0; s < values.size(); ++s)
        add_checked(sums[targets[s]], sign * values[s]);
    };
    const std::vector<std::int64_t> none;
    // Even and odd metrics are summed on separate threads.
    const auto add_metrics = [&](std::size_t first) {
      for (std::size_t m = first; m < from.values.size(); m += 2) {
        add_column(to.values[m], from.values[m], role == Role::added ? 1 : -1);
        if (to.before.empty()) continue;
        // An input that is itself a comparison keeps its own baseline.
        const auto& own_before = from.before.empty() ? none : from.before[m];
        add_column(to.before[m], role == Role::added ? own_before : from.values[m], 1);
      }
    };
    in_parallel(from.size(), [&] { add_metrics(0); }, [&] { add_metrics(1); });
  }

  void append_samples(const Profile& part, const Column<StackId, StackId>& stacks,
                      const Column<LabelSetId, LabelSetId>& label_sets) {
    const SampleTable& from = part.samples;
    SampleTable& to = out_.samples();
    for (std::size_t s = 0; s < from.held.size(); ++s)
      out_.hold(to.size() + s, from.held[s], from.lifetime[s]);
    for (const StackId stack : from.stack) to.stack.push_back(stacks[stack]);
    for (const LabelSetId set : from.labels) to.labels.push_back(label_sets[set]);
    for (std::size_t m = 0; m < from.values.size(); ++m) {
      to.values[m].insert(to.values[m].end(), from.values[m].begin(), from.values[m].end());
    }
    // A profiler counts from the machine's start, from 1970, or from the start of its own profile.
    std::int64_t start = part.metadata.first_sample_nanos;
    if (start < part.metadata.time_nanos / 2) add_checked(start, part.metadata.time_nanos);
    for (const std::int64_t time : from.time) add_checked(to.time.emplace_back(start), time);
    out_.check_memory();
  }

  ProfileBuilder out_;
  std::set<std::string> comments_;
  /// Maps the current input's string ids to those of the result.
  Column<StringId, StringId> strings_;
  std::map<std::tuple<StringId, std::uint64_t, std::uint64_t>, MappingId> mappings_;
  /// The number of samples in all inputs, which bounds the number in the result.
  std::size_t max_samples_ = 0;
  InternTable<SampleNumber> sample_numbers_;
  /// For each label set of the result, whether it first came from the baseline of a diff.
  std::vector<bool> is_base_;
};

NamedProfile merge(std::vector<NamedProfile> inputs, const Limits& limits, Warnings& warnings,
                   const std::stop_token& stop) {
  // Like pprof, do not sum the samples of a single input. Values of +5 and -5 on one stack then
  // both count towards the profile's total, where their sum would not.
  if (inputs.size() == 1) return std::move(inputs.front());
  reconcile(inputs, warnings);
  const bool comparison =
      std::ranges::any_of(inputs, [](const auto& input) { return input.profile.is_comparison(); });
  NamedProfile merged{inputs.front().name, {}, MemoryClaim(limits)};
  {
    Merger merger(inputs, comparison, limits);
    for (NamedProfile& input : inputs) merger.add(std::move(input), Role::added, stop);
    merged.profile = std::move(merger).finish();
  }
  merged.profile.metadata.recording.reset();
  merged.memory.resize(merged.profile.bytes());
  return merged;
}

}  // namespace

Profile join_parts(std::vector<NamedProfile> parts, const Limits& limits, Warnings& warnings,
                   const std::stop_token& stop) {
  add_missing_metrics(parts);
  reconcile(parts, warnings);
  Merger merger(parts, false, limits);
  for (NamedProfile& part : parts) merger.add(std::move(part), Role::part, stop);
  return std::move(merger).finish();
}

Profile combine(std::vector<NamedProfile> inputs, std::vector<NamedProfile> base,
                const LoadRequest& request, Warnings& warnings, const std::stop_token& stop) {
  const LoadOptions& options = request.options;
  if (base.empty()) {
    const auto runs = options.as_runs ? std::ssize(inputs) : 1;
    Profile merged = merge(std::move(inputs), request.limits, warnings, stop).profile;
    for (Metric& metric : merged.metrics) metric.scale *= runs;
    merged.metadata.duration_nanos /= runs;
    return merged;
  }
  std::vector<NamedProfile> runs;
  const auto add_side = [&](std::vector<NamedProfile> side) {
    if (options.as_runs) {
      std::ranges::move(side, std::back_inserter(runs));
    } else {
      runs.push_back(merge(std::move(side), request.limits, warnings, stop));
    }
  };
  add_side(std::move(inputs));
  const std::size_t later_runs = runs.size();
  add_side(std::move(base));
  reconcile(runs, warnings);
  ComparedInputs compared = weigh_sides(std::span(runs).first(later_runs),
                                        std::span(runs).subspan(later_runs), options, warnings);

  Merger merger(runs, true, request.limits);
  const Role base_role =
      options.base_mode == BaseMode::diff ? Role::diff_base : Role::subtracted_base;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::size_t first = merger.sample_count();
    merger.add(std::move(runs[i]), i < later_runs ? Role::added : base_role, stop);
    if (runs.size() == 2) continue;
    compared.repeats.push_back({first, merger.sample_count(), i >= later_runs});
    merger.keep_later_samples_apart();
  }
  Profile profile = std::move(merger).finish();
  profile.compared = std::move(compared);
  return profile;
}

}  // namespace emberline
