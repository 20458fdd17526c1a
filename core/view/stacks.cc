#include "core/view/stacks.h"

#include <algorithm>
#include <numeric>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/model/stack_builder.h"
#include "core/model/symbol_builder.h"
#include "core/model/units.h"

namespace emberline {
namespace {

/// Returns a synthetic location for each of `keys`. As in pprof, its function's name is the label's
/// values joined by commas, and its file is the key.
std::vector<LocationId> label_frames(const Profile& profile, LabelSetId set,
                                     const std::vector<std::string>& keys, const View& view,
                                     SymbolBuilder& symbols) {
  const StringPool& strings = profile.symbols.strings;
  std::vector<LocationId> locations;
  for (const std::string& key : keys) {
    if (key.empty()) continue;
    std::vector<std::string> values;
    for (const Label& label : profile.label_sets[set]) {
      if (strings[label.key] != key) continue;
      const bool scaled = label.unit != StringId::empty && !view.unit.empty();
      values.push_back(label.is_number()
                           ? format_value(static_cast<double>(label.number), strings[label.unit],
                                          scaled ? view.unit : "auto")
                           : std::string(strings[label.text]));
    }
    const Frame frame{
        .function = symbols.function({symbols.string(join(values, ",")), symbols.string(key)}),
        .flags = values.empty() ? kNoLabelFrame : std::uint8_t{0}};
    locations.push_back(symbols.location({&frame, 1}));
  }
  return locations;
}

/// Copies stacks from a table to a builder, each on top of a new root stack. It remembers only the
/// latest copy of each stack, so it is fast only if all calls for one root come together.
class Grafter {
 public:
  Grafter(const StackTable& from, StackBuilder& to)
      : from_(from), to_(to), copies_(from.caller.size(), {StackId{UINT32_MAX}, {}}) {}

  /// Returns the builder's id for `root` followed by the frames of `stack`.
  StackId graft(StackId root, StackId stack) {
    copies_[StackId::empty] = {root, root};
    for (; copies_[stack].root != root; stack = from_.caller[stack]) missing_.push_back(stack);
    StackId copy = copies_[stack].stack;
    for (; !missing_.empty(); missing_.pop_back()) {
      copy = to_.push(copy, from_.location[missing_.back()]);
      copies_[missing_.back()] = {root, copy};
    }
    return copy;
  }

 private:
  struct Copy {
    StackId root;
    StackId stack;
  };
  const StackTable& from_;
  StackBuilder& to_;
  Column<StackId, Copy> copies_;
  std::vector<StackId> missing_;
};

}  // namespace

std::vector<bool> Stacks::samples_through(const Column<LocationId, std::uint8_t>& marks) const {
  // Callers precede their callees, so one pass is enough.
  Column<StackId, std::uint8_t> seen(table->caller.size());
  for (const StackId stack : ids(seen, 1)) {
    seen[stack] = seen[table->caller[stack]] | marks[table->location[stack]];
  }
  std::vector<bool> through(of_sample->size());
  for (std::size_t s = 0; s < through.size(); ++s) through[s] = seen[(*of_sample)[s]] != 0;
  return through;
}

Stacks with_label_frames(const std::shared_ptr<const Profile>& profile, const View& view,
                         const std::stop_token& stop) {
  const SampleTable& samples = profile->samples;
  if (view.tag_root.empty() && view.tag_leaf.empty()) {
    return {{profile, &profile->symbols}, {profile, &profile->stacks}, {profile, &samples.stack}};
  }

  auto symbols = std::make_shared<Symbols>(profile->symbols);
  SymbolBuilder names(*symbols);
  StackBuilder stacks;
  Column<LabelSetId, StackId> roots;
  Column<LabelSetId, std::vector<LocationId>> leaves;
  for (const LabelSetId set : profile->label_sets.all()) {
    roots.add(stacks.from_root(label_frames(*profile, set, view.tag_root, view, names)));
    leaves.add(label_frames(*profile, set, view.tag_leaf, view, names));
  }

  struct Job {
    StackId root;
    StackId stack;
    std::uint32_t sample;
    auto operator<=>(const Job&) const = default;
  };
  std::vector<Job> jobs;
  jobs.reserve(samples.size());
  for (std::uint32_t s = 0; s < samples.size(); ++s) {
    jobs.push_back({roots[samples.labels[s]], samples.stack[s], s});
  }
  std::ranges::sort(jobs);

  // A stack that occurs under several roots is copied for each, so the table can grow many times
  // over.
  const std::uint64_t limit = profile->memory_limit / 4;
  auto of_sample = std::make_shared<std::vector<StackId>>(samples.size());
  Grafter grafter(profile->stacks, stacks);
  for (const Job& job : jobs) {
    StackId stack = grafter.graft(job.root, job.stack);
    for (const LocationId leaf : leaves[samples.labels[job.sample]])
      stack = stacks.push(stack, leaf);
    (*of_sample)[job.sample] = stack;
    throw_if_stopped(stop);
    if (stacks.bytes() > limit) {
      throw Error(
          ErrorKind::over_limit,
          "splitting every stack by these labels needs too much memory; choose a label with "
          "fewer values, or raise the memory limit",
          "view.tagRoot");
    }
  }
  auto table = std::make_shared<StackTable>(std::move(stacks).finish(*of_sample));
  const std::size_t bytes = symbols->bytes() + 2 * bytes_of(table->caller) + bytes_of(*of_sample);
  return {std::move(symbols), std::move(table), std::move(of_sample), bytes};
}

}  // namespace emberline
