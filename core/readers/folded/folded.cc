#include "core/readers/folded/folded.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"
#include "core/readers/folded/stacks.h"
#include "core/readers/near_misses.h"

// Folded ("collapsed") stacks are written by FlameGraph's stackcollapse scripts, py-spy, rbspy,
// async-profiler and many others. Each line is a stack, root first, followed by a count:
//
//     main;parse;lex 12
//     thread (8);run (app.py:3);parse (app.py:12) 2.5
//
// difffolded.pl writes two counts, before and after: `main;parse 12 9`. There is no specification
// and no escaping. Names may contain spaces, and each writer has its own way to add a file and
// line. Output that was redirected often has log messages mixed in.
namespace emberline {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool is_comment(std::string_view line) { return trim(line).empty() || starts_folded_comment(line); }

/// Removes the number at the end of `line`, with the white space before it, and returns the number.
/// Leaves `line` alone if it does not end in white space and an unsigned number.
std::optional<Decimal> take_count(std::string_view& line) {
  std::size_t end = line.size();
  while (end > 0 && is_blank(line[end - 1])) --end;
  std::size_t start = end;
  while (start > 0 && !is_blank(line[start - 1])) --start;
  if (start == 0 || (!is_digit(line[start]) && line[start] != '.')) return std::nullopt;
  const std::optional<Decimal> count = Decimal::parse(line.substr(start, end - start));
  if (!count || !count->scaled(0)) return std::nullopt;
  while (start > 0 && is_blank(line[start - 1])) --start;
  line = line.substr(0, start);
  return count;
}

/// Whether `stack`, a line without its count, is more likely a log message that happens to end in a
/// number, such as "Wrote output to file 3" or "Total samples: 120".
bool reads_like_prose(std::string_view stack) {
  if (stack.find(';') != npos || stack.ends_with(')') || stack.ends_with(']')) return false;
  if (stack.starts_with(' ') && starts_folded_comment(stack.substr(1))) return false;
  if (stack.ends_with(':') || stack.ends_with('=')) return stack.find_first_of(" =") != npos;
  return std::ranges::count(stack, ' ') >= 2 && stack.find(" - ") == npos &&
         stack.find("::") == npos;
}

/// How strongly a line without a `;` suggests folded stacks. Any table of words and numbers has
/// such lines too.
enum class Evidence {
  /// No profiler writes this: `port: 80`, or columns that are aligned with spaces.
  none,
  /// It may be a span and its cost, or a product and its version: `Debian GNU/Linux 12`, `Go 1.21`.
  words,
  /// The name is like a function's: `main 3`, `f(int, char) const 3`.
  symbol,
  /// The frame is spelled as a profiler does, with its file: `f (a.py:1) 7`.
  spelling,
};

/// `line` is the whole line, and `frame` is its start, without the counts.
Evidence evidence_of(std::string_view line, std::string_view frame) {
  const std::string_view counts = line.substr(frame.size());
  const bool is_indented = line.starts_with(' ') && !starts_folded_comment(line.substr(1));
  frame = trim(frame);
  if (is_indented || frame.find_first_not_of("0123456789.,:+- \t") == npos ||
      frame.find_last_of(":=,") == frame.size() - 1 || is_blank(counts[1])) {
    return Evidence::none;
  }
  if (!parse_frame_text(frame, FrameOrigin::folded).frame.file.empty()) return Evidence::spelling;
  // Emberline's export puts a space before a name that would start a comment.
  if (starts_folded_comment(frame)) return Evidence::symbol;
  const bool has_fraction = counts.find('.') != npos;
  if (take_count(frame)) return Evidence::none;
  const bool is_symbol = (frame.find_first_of(" \t") == npos && !has_fraction) ||
                         frame.find("::") != npos || frame.find_first_of("([<") != npos;
  return is_symbol ? Evidence::symbol : Evidence::words;
}

/// What is particular to a writer that its root frame identifies; see `parse_owner`.
struct FoldedDialect {
  std::string_view writer;
  Spelling spelling = Spelling::plain;
  std::string_view metric = "samples";
  std::string_view unit = "count";
};

constexpr std::array kFoldedDialects{
    FoldedDialect{"Python's profiling.sampling", Spelling::file_name_line},
    FoldedDialect{"tracing-flame", Spelling::name_file_line, "wall", "nanoseconds"},
};

FoldedDialect dialect_of(std::string_view stack) {
  const Owner root = parse_owner(stack.substr(0, stack.find(';'))).value_or(Owner{});
  const auto* const row = std::ranges::find(kFoldedDialects, root.writer, &FoldedDialect::writer);
  return row == kFoldedDialects.end() ? FoldedDialect{} : *row;
}

/// How many lines of each kind the file's head has. Comments are not counted.
struct LineCounts {
  std::size_t stacks = 0;
  /// The stacks that have more than one frame.
  std::size_t deep_stacks = 0;
  /// The stacks of one frame that give at least each kind of `Evidence`.
  std::size_t words = 0;
  std::size_t symbols = 0;
  std::size_t spellings = 0;
  std::size_t two_counts = 0;
  std::size_t others = 0;
  /// That of the first stack with more than one frame.
  FoldedDialect dialect;

  bool is_most(std::size_t lines) const { return lines * 3 > (stacks + others) * 2; }
  /// Whether this is a long list of names and numbers, which nothing marks as a profile.
  bool is_bare_table() const {
    return deep_stacks == 0 && spellings == 0 && words >= 10 && is_most(words);
  }
};

LineCounts count_lines(std::string_view head) {
  LineCounts found;
  std::vector<std::string_view> lines = head_lines(head);
  for (std::string_view& line : lines) {
    if (is_comment(line)) continue;
    const std::string_view whole = line;
    if (!take_count(line) || reads_like_prose(line)) {
      ++found.others;
      continue;
    }
    const bool deep = line.find(';') != npos;
    const bool two_counts = take_count(line) && !line.empty();
    // The head may end in the middle of its last line, before the second count.
    if (!two_counts && &line == &lines.back() && found.two_counts > 1) continue;
    ++found.stacks;
    if (deep && found.deep_stacks++ == 0) found.dialect = dialect_of(line);
    const Evidence evidence = found.deep_stacks > 0 ? Evidence::none : evidence_of(whole, line);
    found.words += evidence >= Evidence::words ? 1 : 0;
    found.symbols += evidence >= Evidence::symbol ? 1 : 0;
    found.spellings += evidence == Evidence::spelling ? 1 : 0;
    found.two_counts += two_counts ? 1 : 0;
  }
  return found;
}

class FoldedReader {
 public:
  FoldedReader(ReadContext& context, const LineCounts& start)
      : context_(context),
        samples_(context.out),
        held_(context.out),
        metric_(samples_.metric(start.dialect.metric, start.dialect.unit)),
        stacks_(context.out, held_, start.dialect.spelling),
        is_bare_table_(start.is_bare_table()),
        is_diff_(start.stacks > 0 && start.two_counts == start.stacks) {}

  void read() {
    Lines lines = lines_of(context_);
    for (std::string_view line; lines.next(line);) {
      if (is_comment(line)) continue;
      if (!lines.terminated() && is_cut(line)) {
        context_.warnings.skipped_incomplete("it is cut short", "line", lines.number());
      } else if (const char* problem = read_line(line, lines)) {
        context_.warnings.skipped(problem, "line", lines.number());
        ++skipped_;
      }
    }
    resolve_doubtful_lines();
    // A long log may come before or after a short profile, but then the stacks must be beyond
    // doubt. A line of a shell script, such as `cd build; sleep 5`, fits the format too.
    constexpr std::uint64_t kConvincingFrames = 20;
    refuse_if_mostly_skipped("folded stacks", used_,
                             stacks_.frame_count() < kConvincingFrames ? skipped_ : skipped_among_,
                             context_.warnings);
    if (is_bare_table_ && stacks_.frame_count() <= used_) {
      context_.warnings.note(
          "each line has only a name and a number, with no callers, so it may be a table of "
          "something else and not a profile");
    }
    stacks_.finish();
    if (!is_diff_) return;
    // Each "before" count was added as a negative sample, so those samples are the baseline.
    SampleTable& table = context_.out.samples();
    table.before = table.values;
    for (std::int64_t& value : table.before[metric_]) value = std::max<std::int64_t>(-value, 0);
  }

 private:
  struct Counts {
    Decimal before;
    Decimal after;
  };
  /// In a comparison, `before` also has `kBaseLabel`, so that percentages are of the baseline.
  struct Labels {
    LabelSetId before;
    LabelSetId after;
  };
  /// A line that `reads_like_prose`. Whether it is a stack is decided at the end of the file.
  struct DoubtfulLine {
    std::string stack;
    Counts counts;
    std::uint64_t number;
  };

  /// Returns why the line cannot be used, or null if it can.
  const char* read_line(std::string_view line, const Lines& lines) {
    const std::optional<Decimal> count = take_count(line);
    if (!count) return "no count at its end";
    const std::optional<Decimal> before = is_diff_ ? take_count(line) : std::nullopt;
    if (is_diff_ && !before) return "one count, where the other lines have two";
    const Counts counts{before.value_or(Decimal{}), *count};
    if (reads_like_prose(line)) {
      held_.keep(doubtful_, {std::string(held_.text(line)), counts, lines.number()});
    } else {
      if (first_stack_ == 0) first_stack_ = lines.number();
      last_stack_ = lines.number();
      if (used_ == 0) skipped_before_ = skipped_;
      skipped_among_ = skipped_ - skipped_before_;
      add_stack(line, counts);
    }
    return nullptr;
  }

  /// Whether the last line, which has no newline, was cut short. It may still end in a number that
  /// is really part of a name. The signs are a damaged stream, an unclosed parenthesis, or a last
  /// frame that, with its supposed count, is a known frame or the start of one.
  bool is_cut(std::string_view line) const {
    const std::string_view last = line.substr(line.rfind(';') + 1);
    return !context_.in.damage().empty() || stacks_.starts_frame(last) ||
           std::ranges::count(last, '(') > std::ranges::count(last, ')');
  }

  /// Accepts a doubtful line if its text is a frame of another stack, or if it lies between two
  /// real stacks and does not end in a colon. Logs mostly come before or after the data.
  void resolve_doubtful_lines() {
    for (const DoubtfulLine& line : doubtful_) {
      const bool among = first_stack_ < line.number && line.number < last_stack_;
      if (stacks_.has_frame(line.stack) || (among && !line.stack.ends_with(':'))) {
        add_stack(line.stack, line.counts);
      } else {
        context_.warnings.skipped("it reads like a log message, not a stack", "line", line.number);
        ++skipped_;
      }
    }
  }

  void add_stack(std::string_view text, const Counts& counts) {
    ++used_;
    const Labels labels = take_owners(text);
    const StackId stack = stacks_.add(text);
    add(stack, labels.before, {-counts.before.digits, counts.before.exponent});
    add(stack, labels.after, counts.after);
  }

  void add(StackId stack, LabelSetId labels, Decimal count) {
    if (count.digits == 0) return;
    samples_.set(metric_, count);
    samples_.add(stack, labels);
  }

  /// Removes the root frames that name a process or a thread, and returns them as labels.
  Labels take_owners(std::string_view& stack) {
    const std::string_view whole = stack;
    Owner thread;
    Owner process;
    std::string_view writer;
    while (!stack.empty()) {
      // py-spy quotes a command line, which can contain `;`: `process 7:"python -c a;b";main`.
      const bool quoted =
          stack.starts_with("process ") && stack.substr(0, stack.find(';')).find(":\"") != npos;
      const std::size_t end = stack.find(';', quoted ? stack.find("\";") : 0);
      const std::optional<Owner> owner = parse_owner(stack.substr(0, end));
      if (!owner) break;
      (owner->is_process ? process : thread) = *owner;
      writer = owner->writer;
      stack = end == npos ? "" : stack.substr(end + 1);
    }
    if (stack.size() == whole.size() && !is_diff_) return {};
    return owners_.get(whole.substr(0, whole.size() - stack.size()), [&] {
      if (!writer.empty()) context_.out.metadata().writer = writer;
      std::vector<Label> labels =
          samples_.thread_labels(thread.name, process_label(process.name, process.id), thread.id);
      const LabelSetId after = context_.out.label_set(labels);
      if (is_diff_) labels.push_back(context_.out.text_label(kBaseLabel, "true"));
      return Labels{context_.out.label_set(labels), after};
    });
  }

  ReadContext& context_;
  SampleWriter samples_;
  Holdings held_;
  std::size_t metric_;
  folded::Stacks stacks_;
  TextTable<Labels> owners_{held_};
  bool is_bare_table_;
  bool is_diff_;
  std::vector<DoubtfulLine> doubtful_;
  /// The line numbers of the first and last stacks that were not doubtful; 0 until there is one.
  std::uint64_t first_stack_ = 0;
  std::uint64_t last_stack_ = 0;
  // How many lines were used and skipped. Of the latter, how many come before the first stack, and
  // how many between it and the last.
  std::uint64_t used_ = 0;
  std::uint64_t skipped_ = 0;
  std::uint64_t skipped_before_ = 0;
  std::uint64_t skipped_among_ = 0;
};

}  // namespace

bool starts_folded_comment(std::string_view text) {
  // A `#` alone does not make a comment, because the names of Julia's closures and JavaScript's
  // private methods start with one.
  return text == "#" || text.starts_with("# ") || text.starts_with("##") || text == "//" ||
         text.starts_with("// ");
}

bool is_folded(std::string_view head) {
  const LineCounts found = count_lines(head);
  if (found.deep_stacks == 0) return found.is_most(found.symbols) || found.is_bare_table();
  // Source code has lines that fit too, but few; a log may come before the stacks.
  return found.deep_stacks >= 100 || found.stacks * 20 > found.others;
}

void read_folded(ReadContext& context) {
  FoldedReader(context, count_lines(head_of(context.in))).read();
}

}  // namespace emberline
