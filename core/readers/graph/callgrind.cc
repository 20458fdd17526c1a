#include <algorithm>
#include <tuple>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"
#include "core/readers/graph/call_graph.h"
#include "core/readers/graph/callgrind_events.h"
#include "core/readers/graph/graph_formats.h"

// The callgrind format is text. A header of `key: value` lines names the columns. In the body,
// `key=value` lines set the current object, file and function, and each line of numbers gives a
// position followed by one cost for each event:
//
//     events: Ir
//     fl=(1) main.c
//     fn=(1) main
//     16 20            line 16 of main has a self cost of 20
//     cfn=(2) parse
//     calls=3 50       main calls parse, which starts on line 50, 3 times;
//     +1 400           those calls are on line 17, and cost 400 in total
//
// Valgrind's manual specifies the format, under "Callgrind Format Specification". Other writers
// bend it; callgrind_dialects.cc lists how.
namespace emberline {
namespace {

std::optional<std::uint64_t> parse_number(std::string_view word) {
  return word.starts_with("0x") ? parse_integer<std::uint64_t>(word.substr(2), 16)
                                : parse_integer<std::uint64_t>(word);
}

constexpr std::size_t kMostPositions = 1000;
constexpr callgrind::Dialect kSpecifiedDialect;

class CallgrindReader {
 public:
  explicit CallgrindReader(ReadContext& context)
      : context_(context), symbols_(context.out.symbols()), lines_(lines_of(context)) {}

  void read() {
    for (std::string_view line; lines_.next(line);) {
      line = trim(line);
      if (line.empty() || line.starts_with('#')) continue;
      // The last line of a damaged stream may have lost digits.
      if (!lines_.terminated() && !context_.in.damage().empty()) break;
      read_line(line);
    }
    if (!events_.are_listed())
      throw bad_input("it has no `events:` line, so its costs have no meaning");
    if (foreign_lines_ > own_lines_) {
      throw bad_input("it has a callgrind header, but most of its lines are not callgrind's");
    }
    check_part_is_closed();
    if (in_call_)
      context_.warnings.skipped_incomplete("a call is cut short", "line", lines_.number());
    resolve_undefined_callees();
    add_locations();
    estimate_stacks(graph_, context_);
    if (context_.out.samples().size() == 0 && context_.warnings.list().empty()) {
      throw bad_input(
          "it is an empty callgrind profile, with no samples; if the run wrote several files, "
          "open the others");
    }
  }

 private:
  /// Maps the file's short ids to names; see `name_of`.
  using Names = boost::unordered_flat_map<std::uint64_t, StringId>;
  /// The three names that together identify a function.
  struct Name {
    StringId object{};
    StringId file{};
    StringId function{};
  };
  struct GraphFunction {
    Name name;
    /// False for a function that has no `fn=` line, and so is only ever a callee.
    bool is_defined = false;
    /// The line of its first line of costs. Absent if it has none.
    std::optional<std::int32_t> first_line;
  };
  /// The function and position of a line of costs.
  struct Site {
    std::uint32_t function = 0;
    StringId file{};
    std::int32_t line = 0;
    std::uint64_t address = 0;

    bool operator==(const Site&) const = default;
    friend std::size_t hash_value(const Site& site) {
      return hash_of(site.function, site.file, site.line, site.address);
    }
  };

  void read_line(std::string_view line) {
    if (read_known_line(line)) {
      ++own_lines_;
    } else if (events_.are_listed()) {
      // Text before the `events:` line is taken for log output, and ignored without a warning.
      ++foreign_lines_;
      skipped("it is not a callgrind line");
    }
  }

  bool read_known_line(std::string_view line) {
    if (is_digit(line[0]) || line[0] == '+' || line[0] == '-' || line[0] == '*') {
      return current_ && events_.are_listed() && read_costs(line);
    }
    if (!dialect_->separator.empty() && line.starts_with(dialect_->separator)) return true;
    const std::size_t mark = line.find_first_of("=:");
    if (mark == npos) return false;
    const std::string_view key = line.substr(0, mark);
    const std::string_view value = trim(line.substr(mark + 1));
    if (line[mark] == '=') return read_specification(key, value);
    read_header(key, value);
    return true;
  }

  /// The first line that names or identifies the writer decides the dialect.
  void recognise_writer(std::string_view key, std::string_view value) {
    Metadata& metadata = context_.out.metadata();
    if (!metadata.writer.empty()) return;
    if (const callgrind::Dialect* dialect = callgrind::find_dialect(key, value)) {
      dialect_ = dialect;
      metadata.writer = dialect->writer;
      metadata.line_quality = dialect->line_quality;
    } else if (key == "creator") {
      constexpr std::size_t kLongestWriter = 80;
      metadata.writer = repair_utf8(value.substr(0, kLongestWriter));
    }
  }

  void read_header(std::string_view key, std::string_view value) {
    recognise_writer(key, value);
    if (key == dialect_->closing_key) part_is_open_ = false;
    if (key == "events") {
      events_.list(value);
      part_is_open_ = !dialect_->closing_key.empty();
      part_total_ = 0;
    } else if (key == "event") {
      events_.describe(value);
    } else if (key == "positions") {
      positions_.clear();
      for (std::string_view word; !(word = take_word(value)).empty();) {
        positions_.push_back({.is_line = word == "line", .is_address = word == "instr"});
        if (positions_.size() > kMostPositions)
          throw Error(ErrorKind::over_limit, "it has more than 1,000 positions");
      }
    } else if (key == "cmd") {
      held_.keep(context_.out.metadata().comments, std::string(held_.text(value)));
    } else if (key == "totals") {
      check_totals(value);
    }
  }

  void check_part_is_closed() {
    if (!part_is_open_) return;
    context_.warnings.incomplete("the file is cut short at line " +
                                 std::to_string(lines_.number()) + ": its `" +
                                 std::string(dialect_->closing_key) + ":` line is missing");
  }

  /// Warns if the first number of a `totals:` line is not the sum of the first event's self costs.
  void check_totals(std::string_view value) {
    // Some writers put the line in the header, before any cost, where it cannot be checked.
    const std::optional<std::int64_t> stated = parse_integer(take_word(value));
    if (!stated || part_total_ == 0 || *stated == part_total_) return;
    context_.warnings.note("the costs add up to " + std::to_string(part_total_) + ", but line " +
                           std::to_string(lines_.number()) + " says " + std::to_string(*stated) +
                           "; the file may be damaged");
  }

  /// Handles a `key=value` line, and returns false if the key is unknown. `fl` is a function's own
  /// file, while `fi` and `fe` switch files for inlined code. Keys that start with `c` describe the
  /// next call; its object and file default to the current ones.
  bool read_specification(std::string_view key, std::string_view value) {
    if (key == "fn") {
      name_.function = name_of(functions_, value);
      enter_function();
    } else if (key == "fl") {
      file_ = name_.file = name_of(files_, value);
    } else if (key == "fi" || key == "fe") {
      file_ = name_of(files_, value);
    } else if (key == "ob") {
      name_.object = name_of(objects_, value);
    } else if (key == "cob") {
      callee_object_ = name_of(objects_, value);
    } else if (key == "cfi" || key == "cfl") {
      callee_file_ = name_of(files_, value);
    } else if (key == "cfn") {
      callee_.function = name_of(functions_, value);
      callee_.file = file_;
      callee_.object = name_.object;
    } else if (key == "calls") {
      callee_.object = std::exchange(callee_object_, {}).value_or(callee_.object);
      callee_.file = std::exchange(callee_file_, {}).value_or(callee_.file);
      in_call_ = true;
    } else if (key == "jfi" || key == "jfn") {
      // Jumps are not used, but their lines can define short ids that later lines need.
      name_of(key == "jfi" ? files_ : functions_, value);
    } else {
      return key == "jump" || key == "jcnd" || key == "rec";
    }
    return true;
  }

  /// Expands a compressed name: `(7) text` defines the short id 7, and a later `(7)` refers to it.
  /// An unknown file or object becomes empty.
  StringId name_of(Names& names, std::string_view text) {
    const auto intern = [&](std::string_view name) {
      const bool is_unknown = &names != &functions_ && (name == "???" || name == dialect_->no_file);
      return symbols_.string(is_unknown ? "" : name);
    };
    const std::size_t close = text.find(')');
    const auto id = text.starts_with('(') && close != npos ? parse_number(text.substr(1, close - 1))
                                                           : std::nullopt;
    if (!id) return intern(text);
    const auto [known, is_new] = names.try_emplace(*id);
    if (is_new) held_.add(2 * sizeof(Names::value_type));
    if (const std::string_view name = trim(text.substr(close + 1)); !name.empty()) {
      return known->second = intern(name);
    }
    if (is_new) {
      skipped("a short name that was never defined");
      known->second = intern(text);
    }
    return known->second;
  }

  /// Returns the function's number in the graph, and adds the function if it is new.
  std::uint32_t number_of(const Name& name) {
    const auto [entry, is_new] =
        numbers_.try_emplace({name.object, name.file, name.function}, graph_.function_count);
    if (is_new) {
      held_.keep(graph_functions_, {name});
      ++graph_.function_count;
    }
    return entry->second;
  }

  void enter_function() {
    current_ = number_of(name_);
    file_ = name_.file;
    in_call_ = false;
    graph_functions_[*current_].is_defined = true;
  }

  /// Removes the position columns from the start of a line of costs. Each is absolute, relative to
  /// the previous line (`+3`, `-3`), or `*` for unchanged. Returns nothing if one is malformed.
  std::optional<Site> read_position(std::string_view& text) {
    Site site{*current_, file_};
    for (Position& position : positions_) {
      const std::string_view word = take_word(text);
      const bool relative = word.starts_with('+') || word.starts_with('-');
      if (word != "*") {
        const std::optional<std::uint64_t> number = parse_number(word.substr(relative ? 1 : 0));
        if (!number) return std::nullopt;
        position.value = (relative ? position.value : 0) + (word[0] == '-' ? -*number : *number);
      }
      if (position.is_line) site.line = line_number(static_cast<std::int64_t>(position.value));
      if (position.is_address) site.address = position.value;
    }
    return site;
  }

  /// Reads a line of costs. After a `calls=` line it is the total cost of that call; otherwise it
  /// is self cost. Costs that are left out at the end of the line are 0. Returns false if the line
  /// does not start with a position.
  bool read_costs(std::string_view text) {
    const bool is_call = std::exchange(in_call_, false);
    const std::optional<Site> site = read_position(text);
    if (!site) return false;
    std::optional<std::int32_t>& first_line = graph_functions_[*current_].first_line;
    if (!first_line) first_line = is_call ? 0 : site->line;
    const std::vector<callgrind::Events::Column>& columns = events_.columns(*dialect_);
    costs_.assign(context_.out.metrics().size(), 0);
    for (const callgrind::Events::Column& column : columns) {
      const std::string_view word = take_word(text);
      if (word.empty()) break;
      const std::optional<std::uint64_t> cost = word == "." ? 0 : parse_number(word);
      if (!cost || __builtin_mul_overflow(*cost, column.factor, &costs_[column.metric])) {
        costs_[column.metric] = 0;
        skipped("a cost is negative, too large or not a number");
      } else if (!is_call && &column == columns.data()) {
        part_total_ = saturating_add(part_total_, static_cast<std::int64_t>(*cost));
      }
    }
    events_.derive(costs_);
    std::vector<std::int64_t>& sums = is_call ? call_at(*site) : self_at(*site);
    held_.add(bytes_of(costs_) - bytes_of(sums));
    sums.resize(costs_.size());
    for (std::size_t m = 0; m < sums.size(); ++m) sums[m] = checked_add(sums[m], costs_[m]);
    return true;
  }

  std::vector<std::int64_t>& self_at(const Site& site) {
    const auto [entry, is_new] = selves_.try_emplace(site, graph_.selves.size());
    if (is_new) {
      held_.add(kEntryBytes);
      held_.keep(self_sites_, site);
      held_.keep(graph_.selves, {site.function});
    }
    return graph_.selves[entry->second].costs;
  }

  std::vector<std::int64_t>& call_at(const Site& site) {
    const std::uint32_t callee = number_of(callee_);
    const auto [entry, is_new] = calls_.try_emplace({site, callee}, graph_.calls.size());
    if (is_new) {
      held_.add(kEntryBytes);
      held_.keep(call_sites_, site);
      held_.keep(graph_.calls, {site.function, callee});
    }
    return graph_.calls[entry->second].costs;
  }

  /// Returns a function's name, file and first line, without the marks of its writer.
  FrameText text_of(std::uint32_t function) {
    const StringPool& strings = symbols_.symbols().strings;
    const auto& [recorded, is_defined, first_line] = graph_functions_[function];
    std::string_view name = strings[recorded.function];
    FrameText text{.file = std::string(held_.text(strings[recorded.file]))};
    // Valgrind names the deeper levels of a recursion `f'2`, `f'3` and so on. All are shown as `f`.
    const std::size_t quote = name.rfind('\'');
    if (quote != npos && is_digits(name.substr(quote + 1))) {
      name = name.substr(0, quote);
      // The total of `f` already includes the deeper levels, so they must add nothing to it.
      graph_.totals.emplace_back(function, RecordedGraph::Costs{});
    }
    if (std::string_view rest = name;
        dialect_->has_places_in_names && take_line(rest) && rest.ends_with(" " + text.file)) {
      name = rest.substr(0, rest.size() - text.file.size() - 1);
    }
    text.name = held_.text(name);
    if (dialect_->line_quality == LineQuality::function_start && !text.file.empty())
      text.start_line = first_line.value_or(0);
    return text;
  }

  FunctionId function_of(const FrameText& text) {
    return (dialect_->has_signatures ? intern_demangled_frame : intern_frame)(symbols_, text)
        .function;
  }

  /// Adds the functions that have costs to the profile, and gives each cost its location. This
  /// waits for the end of the file, because a function's name depends on its namesakes.
  void add_locations() {
    held_.add(graph_functions_.size() * sizeof(FrameText));
    std::vector<FrameText> texts(graph_functions_.size());
    for (std::uint32_t f = 0; f < texts.size(); ++f) {
      if (graph_functions_[f].first_line) texts[f] = text_of(f);
    }
    if (dialect_->line_quality == LineQuality::function_start) tell_functions_apart(texts);
    std::vector<std::pair<FunctionId, MappingId>> ids(texts.size());
    for (std::uint32_t f = 0; f < texts.size(); ++f) {
      if (!graph_functions_[f].first_line) continue;
      throw_if_stopped(context_.stop);
      const std::string object(symbols_.symbols().strings[graph_functions_[f].name.object]);
      ids[f] = {function_of(texts[f]), symbols_.module(object)};
    }
    const auto location_of = [&](const Site& site, bool has_line) {
      const auto [function, mapping] = ids[site.function];
      // Xdebug gives a built-in function, which has no file, the line of its caller.
      has_line &= site.file != StringId::empty || dialect_->line_quality == LineQuality::exact;
      const Frame frame{function, site.file,
                        has_line ? site.line : texts[site.function].start_line};
      return symbols_.location({&frame, 1}, mapping, site.address);
    };
    for (std::size_t i = 0; i < self_sites_.size(); ++i)
      graph_.selves[i].location = location_of(self_sites_[i], true);
    for (std::size_t i = 0; i < call_sites_.size(); ++i)
      graph_.calls[i].site = location_of(call_sites_[i], dialect_->has_call_lines);
  }

  /// Writers other than Valgrind often leave out a callee's file or object, so that the callee
  /// matches no `fn=` line. This redirects such a call to the function of that name, if there is
  /// exactly one.
  void resolve_undefined_callees() {
    boost::unordered_flat_map<StringId, std::optional<std::uint32_t>> by_unique_name;
    for (std::uint32_t f = 0; f < graph_functions_.size(); ++f) {
      if (!graph_functions_[f].first_line) continue;
      const auto [entry, is_new] = by_unique_name.try_emplace(graph_functions_[f].name.function, f);
      if (!is_new) entry->second.reset();
    }
    for (RecordedGraph::Call& call : graph_.calls) {
      if (graph_functions_[call.callee].is_defined) continue;
      const Name name = graph_functions_[call.callee].name;
      if (const std::optional<std::uint32_t> namesake = by_unique_name[name.function]) {
        call.callee = *namesake;
      } else if (std::ranges::any_of(call.costs, [](std::int64_t cost) { return cost > 0; })) {
        context_.warnings.note(
            "some functions are called but have no costs in the file, so the "
            "totals of their callers are too low");
      }
    }
  }

  void skipped(std::string_view why) { context_.warnings.skipped(why, "line", lines_.number()); }

  /// One position column, with its latest value.
  struct Position {
    bool is_line = false;
    bool is_address = false;
    std::uint64_t value = 0;
  };

  /// About what an entry of `selves_` or `calls_` takes, with the location that it will get.
  static constexpr std::size_t kEntryBytes = 128;

  ReadContext& context_;
  SymbolBuilder& symbols_;
  Lines lines_;
  Holdings held_{context_.out};
  /// The numbers of lines that were understood, and of those that were not.
  std::uint64_t own_lines_ = 0;
  std::uint64_t foreign_lines_ = 0;

  const callgrind::Dialect* dialect_ = &kSpecifiedDialect;
  callgrind::Events events_{context_, held_};
  std::vector<Position> positions_{{.is_line = true}};
  /// Whether the current part still lacks the line with the dialect's `closing_key`.
  bool part_is_open_ = false;
  /// The sum of the first event's self costs since the last `events:` line.
  std::int64_t part_total_ = 0;

  Names files_;
  Names functions_;
  Names objects_;
  Name name_;
  /// The file of the costs that follow: the function's own, or that of inlined code.
  StringId file_{};
  std::optional<std::uint32_t> current_;
  Name callee_;
  /// Set by `cob=` and `cfi=`, and used up by the next `calls=`.
  std::optional<StringId> callee_object_;
  std::optional<StringId> callee_file_;
  /// Whether a `calls=` line still awaits its line of costs.
  bool in_call_ = false;
  std::vector<std::int64_t> costs_;

  RecordedGraph graph_;
  std::vector<GraphFunction> graph_functions_;
  boost::unordered_flat_map<std::tuple<StringId, StringId, StringId>, std::uint32_t> numbers_;
  // These give indexes in `graph_.selves` and `graph_.calls`, so that repeated positions are
  // summed.
  boost::unordered_flat_map<Site, std::size_t> selves_;
  boost::unordered_flat_map<std::pair<Site, std::uint32_t>, std::size_t> calls_;
  // These are parallel to `graph_.selves` and `graph_.calls`.
  std::vector<Site> self_sites_;
  std::vector<Site> call_sites_;
};

}  // namespace

bool is_callgrind(std::string_view head) {
  bool has_events = false;
  bool has_other_header = false;
  for (std::string_view line : head_lines(head)) {
    line = trim(line);
    if (line.starts_with("# callgrind format") || (has_events && line.starts_with("fn=")))
      return true;
    // An empty part has only its header, which ends in a sum of 0.
    if (has_events && has_other_header &&
        (line.starts_with("totals: 0") || line.starts_with("summary: 0")))
      return true;
    has_events = has_events || line.starts_with("events:");
    has_other_header = has_other_header || line.starts_with("creator:") ||
                       line.starts_with("positions:") || line.starts_with("cmd:") ||
                       line.starts_with("event:");
  }
  // Some writers end an empty profile after the header.
  return has_events && trim(head).starts_with("version: 1") && head.find("\ncreator: ") != npos;
}

void read_callgrind(ReadContext& context) { CallgrindReader(context).read(); }

}  // namespace emberline
