#include "core/view/stacks.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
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

using Chain = std::vector<LocationId>;

/// The distinct chains of label frames in order, so that those which start alike are adjacent.
struct Chains {
  Chains(const Profile& profile, const std::vector<std::string>& keys, const View& view,
         SymbolBuilder& symbols) {
    std::map<Chain, std::vector<LabelSetId>> sets;
    for (const LabelSetId set : profile.label_sets.all())
      sets[label_frames(profile, set, keys, view, symbols)].push_back(set);
    of.resize(profile.label_sets.all().size());
    for (const auto& [chain, users] : sets) {
      for (const LabelSetId set : users) of[set] = static_cast<std::uint32_t>(all.size());
      all.push_back(chain);
    }
  }

  std::vector<Chain> all;
  Column<LabelSetId, std::uint32_t> of;
};

/// A sample, with its stack and the indices of its two chains.
struct LabelledSample {
  std::uint32_t root = 0;
  StackId stack{};
  std::uint32_t leaf = 0;
  std::uint32_t sample = 0;
};

/// A stable counting sort by a member whose values are below `count`.
template <class Key>
void sort_by(std::vector<LabelledSample>& samples, Key LabelledSample::* key, std::size_t count) {
  if (count < 2) return;
  std::vector<std::uint32_t> places(count);
  for (const LabelledSample& one : samples) ++places[static_cast<std::size_t>(one.*key)];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
  std::vector<LabelledSample> sorted(samples.size());
  for (const LabelledSample& one : samples)
    sorted[places[static_cast<std::size_t>(one.*key)]++] = one;
  samples = std::move(sorted);
}

/// Copies stacks to a new table, each between two chains. They must come in order of root, stack
/// and leaf. Only the last stack can then share anything with the next, and the copy is in
/// preorder.
class Grafter {
 public:
  Grafter(const StackTable& from, StackTable& to) : from_(from), to_(to) {}

  void start_root(const Chain& chain) {
    path_.assign(1, {StackId::empty, extend(StackId::empty, chain, roots_)});
    leaves_.clear();
  }

  StackId graft(StackId stack, const Chain& leaf) {
    if (stack != path_.back().source) leaves_.clear();
    // In preorder, a caller that does not come after the last stack is one of that stack's too.
    for (; stack > path_.back().source; stack = from_.caller[stack]) missing_.push_back(stack);
    while (path_.back().source != stack) path_.pop_back();
    for (; !missing_.empty(); missing_.pop_back())
      path_.push_back({missing_.back(), add(path_.back().copy, from_.location[missing_.back()])});
    return extend(path_.back().copy, leaf, leaves_);
  }

 private:
  [[gnu::always_inline]] StackId add(StackId caller, LocationId location) {
    to_.location.add(location);
    return to_.caller.add(caller);
  }

  /// Puts `chain` on top of `stack`. `last` has the stacks of the chain that was put there before.
  StackId extend(StackId stack, const Chain& chain, std::vector<StackId>& last) {
    for (std::size_t at = 0; at < chain.size(); stack = last[at++]) {
      if (at < last.size() && to_.location[last[at]] == chain[at]) continue;
      last.resize(at);
      last.push_back(add(stack, chain[at]));
    }
    return stack;
  }

  struct Step {
    StackId source;
    StackId copy;
  };
  const StackTable& from_;
  StackTable& to_;
  /// The last stack and its callers.
  std::vector<Step> path_;
  std::vector<StackId> missing_;
  std::vector<StackId> roots_;
  std::vector<StackId> leaves_;
};

constexpr std::size_t kWord = 64;

/// Sets the bit of each stack from `first` up to `last` that has a marked location. `first` is a
/// multiple of `kWord`, so that threads share no word.
void mark_subtrees(const StackTable& table, const Column<LocationId, std::uint8_t>& marks,
                   std::size_t first, std::size_t last, std::vector<std::uint64_t>& bits) {
  constexpr std::uint32_t kNone = UINT32_MAX;
  // The outermost marked caller of the previous stack. In preorder, the next stack is still below
  // it unless its own caller comes earlier.
  std::uint32_t outermost = kNone;
  for (auto up = static_cast<StackId>(first == 0 ? 0 : first - 1); up != StackId::empty;
       up = table.caller[up]) {
    if (marks[table.location[up]] != 0) outermost = index_of(up);
  }
  for (std::size_t block = first; block < last; block += kWord) {
    std::uint64_t word = 0;
    for (std::size_t at = std::max<std::size_t>(block, 1); at < std::min(block + kWord, last);
         ++at) {
      const auto stack = static_cast<StackId>(at);
      const std::uint32_t own = marks[table.location[stack]] != 0 ? index_of(stack) : kNone;
      outermost = index_of(table.caller[stack]) >= outermost ? outermost : own;
      word |= static_cast<std::uint64_t>(outermost != kNone) << (at - block);
    }
    bits[block / kWord] = word;
  }
}

}  // namespace

SampleMarks Stacks::samples_through(const Column<LocationId, std::uint8_t>& marks) const {
  const std::size_t size = table->caller.size();
  std::vector<std::uint64_t> seen((size + kWord - 1) / kWord);
  const std::size_t middle = seen.size() / 2 * kWord;
  in_parallel(
      size, [&] { mark_subtrees(*table, marks, 0, middle, seen); },
      [&] { mark_subtrees(*table, marks, middle, size, seen); });
  SampleMarks through(of_sample->size());
  std::ranges::transform(*of_sample, through.begin(), [bits = seen.data()](StackId stack) {
    return bits[index_of(stack) / kWord] >> index_of(stack) % kWord & 1;
  });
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
  const Chains roots(*profile, view.tag_root, view, names);
  const Chains leaves(*profile, view.tag_leaf, view, names);
  std::vector<LabelledSample> sorted;
  sorted.reserve(samples.size());
  for (std::uint32_t s = 0; s < samples.size(); ++s)
    sorted.push_back(
        {roots.of[samples.labels[s]], samples.stack[s], leaves.of[samples.labels[s]], s});
  sort_by(sorted, &LabelledSample::leaf, leaves.all.size());
  sort_by(sorted, &LabelledSample::stack, profile->stacks.caller.size());
  sort_by(sorted, &LabelledSample::root, roots.all.size());

  // A stack that occurs under several roots is copied for each, so the table can grow many times
  // over.
  const std::uint64_t limit = profile->memory_limit / 4;
  auto of_sample = std::make_shared<std::vector<StackId>>(samples.size());
  auto table = std::make_shared<StackTable>();
  Grafter grafter(profile->stacks, *table);
  // The copy is at least as long as the original, and often twice. Spare room is never touched.
  make_room(table->caller, 3 * profile->stacks.caller.size());
  make_room(table->location, 3 * profile->stacks.caller.size());
  std::optional<std::uint32_t> root;
  for (std::size_t at = 0; at < sorted.size(); ++at) {
    // Each root has only some of the stacks, so each of those is a cache miss.
    constexpr std::size_t kAhead = 12;
    const LabelledSample& soon = sorted[std::min(at + kAhead, sorted.size() - 1)];
    __builtin_prefetch(&profile->stacks.caller[soon.stack]);
    __builtin_prefetch(&profile->stacks.location[soon.stack]);
    __builtin_prefetch(&(*of_sample)[soon.sample]);
    const LabelledSample& one = sorted[at];
    if (std::exchange(root, one.root) != one.root) grafter.start_root(roots.all[one.root]);
    (*of_sample)[one.sample] = grafter.graft(one.stack, leaves.all[one.leaf]);
    throw_if_stopped(stop);
    if (4 * bytes_of(table->caller) > limit || table->caller.size() > INT32_MAX) {
      throw Error(
          ErrorKind::over_limit,
          "splitting every stack by these labels needs too much memory; choose a label with "
          "fewer values, or raise the memory limit",
          "view.tagRoot");
    }
  }
  const std::size_t bytes = symbols->bytes() + 2 * bytes_of(table->caller) + bytes_of(*of_sample);
  return {std::move(symbols), std::move(table), std::move(of_sample), bytes};
}

}  // namespace emberline
