#include <algorithm>
#include <ranges>

#include "core/io/binary.h"
#include "core/readers/julia/call_tree.h"
#include "core/readers/julia/julia.h"

// A .jlprof file is binary, and written by FlameGraphs.jl or by the snippet in docs/languages.md.
// It starts with "JLPROF", the version bytes 1 and 0, the number 0x01020304 in the writer's byte
// order, and a byte for the kind of content:
//
//   1  Samples. A count of 64-bit words, then Julia's raw profile buffer: each sample's addresses,
//      leaf first, and a terminator. Then a table from each address to its inlined frames.
//   2  A tree, in preorder. The byte 0xff opens a node, which has a frame, status flags and a
//      range of samples. The byte 0 closes it.
//
// A frame is a name, a file, a line, and two bytes that say whether it is C and whether it is
// inlined.
namespace emberline {
namespace {

using julia::CallTree;

constexpr std::size_t kWord = 8;
/// The number of words that end a sample: thread, task, clock, sleep state, 0, 0. In a buffer
/// without this metadata, as from older versions of Julia, a sample ends in a single 0.
constexpr std::size_t kTrailer = 6;
constexpr std::uint64_t kAsleep = 2;

/// A 0 can also occur among the addresses, so the whole trailer has to look right.
bool ends_in_trailer(std::span<const std::uint64_t> words) {
  if (words.size() < kTrailer) return false;
  const auto last = words.last(kTrailer);
  return last[0] != 0 && last[1] != 0 && last[2] != 0 && last[3] >= 1 && last[3] <= 3 &&
         last[4] == 0 && last[5] == 0;
}

class JlprofReader {
 public:
  explicit JlprofReader(ReadContext& context)
      : context_(context), in_(context.in), held_(context.out), tree_(context, held_) {}

  void read() {
    if (in_.bytes(8).substr(6) != std::string_view("\1\0", 2)) {
      throw bad_input("it is a .jlprof file of a version other than 1.0");
    }
    if (in_.number<std::uint32_t>() != 0x01020304) in_.order = std::endian::big;
    const auto kind = in_.number<std::uint8_t>();
    if (kind == 1) return read_samples();
    if (kind != 2) throw in_.damaged("its kind is neither samples nor a tree");
    read_tree();
  }

 private:
  struct Sample {
    CallTree::Node node;
    LabelSetId labels;
  };

  std::string text() { return std::string(in_.bytes(in_.number<std::uint32_t>())); }

  /// Reads a Julia `Int`, which has 4 or 8 bytes depending on the writer's machine. The file does
  /// not say which, so it is guessed from the first one, a line number: read as 8 bytes, that must
  /// be small and be followed by two booleans.
  std::int64_t integer() {
    if (int_size_ == 0) {
      const std::string_view next = context_.in.peek(kWord + 2);
      const bool wide = next.size() >= kWord + 2 &&
                        load_number<std::uint64_t>(&next.front(), in_.order) + 1 < (1U << 24) &&
                        load_number<std::uint16_t>(next.data() + kWord) <= 0x101;
      int_size_ = wide ? 8 : 4;
    }
    return int_size_ == 8 ? in_.number<std::int64_t>() : in_.number<std::int32_t>();
  }

  FrameText frame() {
    FrameText frame{text(), text(), line_number(integer())};
    if (in_.number<std::uint8_t>() != 0) frame.flags |= kNativeFrame;
    if (in_.number<std::uint8_t>() != 0) frame.flags |= kInlinedFrame;
    return frame;
  }

  /// Looks ahead, through at most 1 MiB of the buffer's `count` words, for a trailer.
  bool has_trailers(std::uint64_t count) {
    constexpr std::size_t kLookAhead = std::size_t{1} << 17;
    const std::string_view bytes = context_.in.peek(kLookAhead * kWord);
    std::vector<std::uint64_t> words;
    while (words.size() < std::min<std::uint64_t>({count, kLookAhead, bytes.size() / kWord})) {
      words.push_back(load_number<std::uint64_t>(bytes.data() + words.size() * kWord, in_.order));
      if (ends_in_trailer(words)) return true;
    }
    return false;
  }

  void read_samples() {
    SampleWriter writer(context_.out);
    const auto count = in_.number<std::uint64_t>();
    const bool trailers = has_trailers(count);
    std::vector<std::uint64_t> words;
    std::uint64_t asleep = 0;
    for (std::uint64_t i = 0; i < count; ++i) {
      check_depth(words.size() - std::min(words.size(), kTrailer));
      words.push_back(in_.number<std::uint64_t>());
      if (words.back() != 0 || (trailers && !ends_in_trailer(words))) continue;
      const std::size_t depth = words.size() - (trailers ? kTrailer : 1);
      if (trailers && words[depth + 3] == kAsleep) {
        ++asleep;
      } else if (trailers || depth > 0) {
        add_sample(std::span(words).first(depth),
                   trailers ? writer.thread(std::to_string(words[depth])) : LabelSetId::empty);
      }
      words.clear();
    }
    if (!words.empty())
      context_.warnings.skipped_incomplete("a sample is cut short", "byte", context_.in.offset());
    if (asleep > 0) {
      context_.warnings.note("left out " + std::to_string(asleep) + " samples of sleeping threads");
    }
    read_addresses();
    const std::size_t metric = writer.count_metric();
    for (const Sample& sample : samples_) {
      writer.set(metric, 1);
      writer.add(tree_.stack_of(sample.node), sample.labels);
    }
  }

  void add_sample(std::span<const std::uint64_t> addresses, LabelSetId labels) {
    CallTree::Node node{};
    for (const std::uint64_t address : std::views::reverse(addresses)) {
      std::uint32_t& site = sites_[address];
      if (site == 0) site = tree_.new_site();
      node = tree_.child(node, site);
    }
    held_.keep(samples_, {node, labels});
  }

  /// Reads the table from addresses to frames, which lists the innermost frame first.
  void read_addresses() try {
    for (auto left = in_.number<std::uint64_t>(); left > 0; --left) {
      const auto site = sites_.find(in_.number<std::uint64_t>());
      const auto count = in_.number<std::uint32_t>();
      if (count > kMaxNesting) throw in_.damaged("an address has too many frames");
      Holdings chain(context_.out);
      std::vector<FrameText> frames(count);
      for (FrameText& entry : frames) {
        entry = frame();
        chain.add(entry.name.size() + entry.file.size());
        // The flag is only for inlined frames that are not in their caller's location. These are.
        entry.flags &= ~kInlinedFrame;
      }
      std::ranges::reverse(frames);
      if (site != sites_.end()) tree_.define(site->second, std::move(frames));
    }
  } catch (const Damaged& damage) {
    context_.warnings.incomplete(
        std::string(damage.what()) +
        "; the frames after that have no names, and are hidden with the C frames");
  }

  void read_tree() {
    julia::TreeCounts counts(context_, tree_);
    try {
      do {
        const auto mark = in_.number<std::uint8_t>();
        if (mark == 0xff) {
          read_node(counts);
        } else if (mark == 0 && counts.depth() > 0) {
          counts.close_to(counts.depth() - 1);
        } else {
          throw in_.damaged("the tree is damaged");
        }
      } while (counts.depth() > 0);
    } catch (const Damaged& damage) {
      if (counts.depth() < 2) throw;
      context_.warnings.incomplete(std::string(damage.what()) +
                                   "; the calls after that count as their callers' own cost");
      counts.close_to(0);
    }
  }

  void read_node(julia::TreeCounts& counts) {
    FrameText entry = frame();
    const auto status = in_.number<std::uint8_t>();
    if ((status & 1U) != 0) entry.flags |= kDispatchFrame;
    if ((status & 2U) != 0) entry.flags |= kGcFrame;
    const std::int64_t first = integer();
    const std::int64_t last = integer();
    // The root is a dummy that stands for no frame.
    const std::uint32_t site = counts.depth() == 0 ? 0 : tree_.new_site();
    context_.out.check_memory();
    if (site != 0) tree_.define(site, {std::move(entry)});
    // The node covers the samples from `first` to `last`, inclusive.
    counts.open(site, elapsed(first, checked_add(last, 1)));
  }

  ReadContext& context_;
  BinaryReader in_;
  Holdings held_;
  CallTree tree_;
  /// 0 until the first `Int` has been read.
  int int_size_ = 0;
  /// The site of each address.
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> sites_;
  std::vector<Sample> samples_;
};

}  // namespace

bool is_jlprof(std::string_view head) { return head.starts_with("JLPROF"); }

void read_jlprof(ReadContext& context) { JlprofReader(context).read(); }

}  // namespace emberline
