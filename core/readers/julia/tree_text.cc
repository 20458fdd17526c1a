#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/readers/common/text_table.h"
#include "core/readers/julia/call_tree.h"
#include "core/readers/julia/julia.h"

// Julia's `Profile.print` prints a call tree, with one node on each line:
//
//     Overhead ╎ [+additional indent] Count File:Line  Function
//     =========================================================
//        ╎33   /src/forces.jl:9  softened
//       5╎ 5    @Base/math.jl:628  sqrt
//     Total snapshots: 33. Utilization: 100% across all threads and tasks.
//
// After the first bar, the indentation gives the depth, and further bars are only guides. The count
// is the node's total. The number before the bar is ignored, since self counts follow from totals.
namespace emberline {
namespace {

constexpr std::string_view kBar = "╎";
constexpr std::string_view kHeading = "Overhead ╎";
constexpr std::string_view kEllipsis = "…";

struct TreeLine {
  std::size_t depth = 0;
  std::int64_t count = 0;
  std::string_view frame;
};

/// Parses a line like `7╎    ╎ +12 212 @Base/boot.jl:489  eval(m::Module)`. Where the indentation
/// would be too wide, Julia writes `+12` for that many more levels, and the width of that text
/// counts as indentation too.
std::optional<TreeLine> parse_tree_line(std::string_view line) {
  const std::size_t bar = line.find(kBar);
  if (bar == npos) return std::nullopt;
  line.remove_prefix(bar + kBar.size());
  TreeLine entry;
  for (; line.starts_with(' ') || line.starts_with(kBar); ++entry.depth) {
    line.remove_prefix(line.starts_with(' ') ? 1 : kBar.size());
  }
  std::string_view word = take_word(line);
  if (word.starts_with('+')) {
    const auto more = parse_integer<std::uint32_t>(word.substr(1));
    if (!more) return std::nullopt;
    entry.depth += *more + word.size() + 1;
    word = take_word(line);
  }
  const std::optional<std::int64_t> count = is_digits(word) ? parse_integer(word) : std::nullopt;
  if (!count) return std::nullopt;
  entry.count = *count;
  entry.frame = trim(line);
  return entry;
}

/// Removes the escape sequences for colours and links that Julia prints for a terminal.
std::string without_escapes(std::string_view line) {
  std::string text;
  for (std::size_t at = 0; (at = line.find('\x1b')) != npos;) {
    text += line.substr(0, at);
    line.remove_prefix(at + 1);
    const std::size_t end = line.starts_with(']') ? line.find('\x1b') : line.find_first_of("m\\");
    line.remove_prefix(end == npos ? line.size() : end + (line.starts_with(']') ? 0 : 1));
  }
  return text.append(line);
}

/// Returns `f` for `f(x::Int)`, and `(::Scale{Int})` for the callable object `(::Scale{Int})(x)`.
std::string_view without_arguments(std::string_view name) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char c = name[at];
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == '(' && depth == 0 && at > 0) return name.substr(0, at);
    if (c == '(' || c == '{') ++depth;
    if (c == ')' || c == '}') --depth;
  }
  return name;
}

/// The text does not mark C frames, so guess from the file's extension or the lack of a line.
bool is_native(const FrameText& frame) {
  const std::string_view file = base_name(frame.file);
  if (file.ends_with(".jl")) return false;
  constexpr std::array kEndings{".c", ".h", ".cc", ".cpp", ".hpp", ".inc", ".S", ".dylib", ".dll"};
  return frame.line == 0 ||
         std::ranges::any_of(kEndings, [&](const char* ending) { return file.ends_with(ending); });
}

/// Parses `file:line  name`, or `file:line; name` as Julia 1.11 and earlier print it. An unknown
/// line is `?` or -1. Julia shortens long paths and names with an ellipsis.
FrameText parse_frame(std::string_view text, Warnings& warnings) {
  FrameText frame;
  std::size_t colon = text.find(':');
  std::size_t end = npos;
  for (; colon != npos; colon = text.find(':', colon + 1)) {
    end = std::min(text.find_first_not_of("0123456789?-", colon + 1), text.size());
    if (end > colon + 1 && (end == text.size() || text[end] == ' ' || text[end] == ';')) break;
  }
  if (colon != npos) {
    std::string_view file = text.substr(0, colon);
    const std::string_view name = trim(text.substr(std::min(end + 1, text.size())));
    frame.line = line_number(parse_integer(text.substr(colon + 1, end - colon - 1)));
    const bool cut_path = file.starts_with(kEllipsis) || file.starts_with("...");
    const std::size_t slash = file.find_first_of("/\\");
    if (cut_path && slash != npos) file.remove_prefix(slash + 1);
    frame.file = file;
    frame.name = is_native(frame) ? name : without_arguments(name);
    const bool cut = cut_path || frame.name.ends_with(kEllipsis) || frame.name.ends_with("...");
    if (cut && !is_native(frame)) {
      warnings.note(
          "some paths or names were cut to a terminal's width; print to "
          "IOContext(io, :displaysize => (10000, 1000)) to keep them whole");
    }
  }
  if (is_native(frame)) frame.flags = kNativeFrame;
  return frame;
}

class TreeReader {
 public:
  explicit TreeReader(ReadContext& context)
      : context_(context), held_(context.out), tree_(context, held_), counts_(context, tree_) {}

  void read() {
    context_.out.metadata().writer = "Julia's Profile.print";
    Lines lines = lines_of(context_);
    for (std::string_view line; lines.next(line);) {
      if (line.find(kHeading) != npos) {
        counts_.close_to(0);
        started_ = true;
      } else if (started_ && !read_line(without_escapes(line))) {
        context_.warnings.skipped("it is not a row of the tree", "line", lines.number());
      }
    }
    counts_.close_to(0);
    if (!has_footer_) {
      context_.warnings.incomplete(
          "no `Total snapshots` line follows the tree, so it may be cut short "
          "at line " +
          std::to_string(lines.number()));
    }
  }

 private:
  /// Returns false if the line should have been part of the tree but cannot be read.
  bool read_line(std::string_view line) {
    if (const std::optional<TreeLine> entry = parse_tree_line(line)) {
      while (!depths_.empty() && depths_.back() >= entry->depth) depths_.pop_back();
      depths_.resize(std::min(depths_.size(), counts_.depth()));
      counts_.close_to(depths_.size());
      depths_.push_back(entry->depth);
      counts_.open(site_of(entry->frame), entry->count);
      return true;
    }
    const bool is_footer = line.find("Total snapshots") != npos;
    has_footer_ = has_footer_ || is_footer;
    const std::string_view word = take_word(line);
    if (word == "Thread" || word == "Task") {
      read_group(word, line);
      return true;
    }
    // Text after the footer is the program's own output, unless it has a bar.
    return word.empty() || word.starts_with("==") || (has_footer_ && line.find(kBar) == npos);
  }

  /// With `groupby`, each tree has a title like `Thread 1 Task 0x7f00 Total snapshots: 9.` The
  /// thread and task become labels of the samples that follow.
  void read_group(std::string_view word, std::string_view rest) {
    counts_.close_to(0);
    for (; !word.empty(); word = take_word(rest)) {
      if (word == "Thread") thread_ = take_word(rest);
      if (word == "Task") task_ = take_word(rest);
    }
    std::vector<Label> labels = counts_.samples().thread_labels(thread_);
    if (!task_.empty()) labels.push_back(context_.out.text_label("task", task_));
    counts_.set_labels(context_.out.label_set(labels));
  }

  std::uint32_t site_of(std::string_view text) {
    return sites_.get(text, [&] {
      const std::uint32_t site = tree_.new_site();
      tree_.define(site, {parse_frame(text, context_.warnings)});
      return site;
    });
  }

  ReadContext& context_;
  Holdings held_;
  julia::CallTree tree_;
  julia::TreeCounts counts_;
  TextTable<std::uint32_t> sites_{held_};
  /// The printed depth of each open node, outermost first.
  std::vector<std::size_t> depths_;
  std::string thread_;
  std::string task_;
  bool started_ = false;
  bool has_footer_ = false;
};

}  // namespace

bool is_julia_tree(std::string_view head) { return head.find(kHeading) != npos; }

void read_julia_tree(ReadContext& context) { TreeReader(context).read(); }

}  // namespace emberline
