#include <algorithm>
#include <array>
#include <tuple>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/text.h"
#include "core/model/units.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"
#include "core/readers/graph/call_graph.h"
#include "core/readers/graph/graph_formats.h"
#include "core/symbols/names.h"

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
// Valgrind's manual specifies the format, under "Callgrind Format Specification".
namespace emberline {
namespace {

std::optional<std::uint64_t> parse_number(std::string_view word) {
  return word.starts_with("0x") ? parse_integer<std::uint64_t>(word.substr(2), 16)
                                : parse_integer<std::uint64_t>(word);
}

/// What one column of costs measures. Multiplying a cost by `factor` converts it to `unit`.
struct Event {
  std::string name;
  std::string unit = "count";
  std::int64_t factor = 1;
};

/// Xdebug and pprof put a unit in an event's name, as in `Time_(10ns)` and `cpu(ms)`. Times are
/// converted to nanoseconds and sizes to bytes. Any other event is a count.
Event parse_event(std::string_view word) {
  const std::size_t open = last_group(word);
  if (open == npos) return {std::string(word)};
  std::string_view text = word.substr(open + 1, word.size() - open - 2);
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const double multiple = parse_integer<std::uint16_t>(text.substr(0, digits)).value_or(1);
  text.remove_prefix(digits);
  if (text == "µs") text = "us";
  const std::optional<Unit> unit = find_unit(text);
  if (!unit || unit->family == UnitFamily::gcu) return {std::string(word)};
  const char* const base = unit->family == UnitFamily::time ? "nanoseconds" : "bytes";
  const double factor = scale_value(multiple, text, base).value;
  if (factor < 1 || factor > 1e15) return {std::string(word)};
  return {std::string(word), base, static_cast<std::int64_t>(factor)};
}

constexpr std::size_t kMostColumns = 1000;

Error too_wide() { return {ErrorKind::over_limit, "it has more than 1,000 events or positions"}; }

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
    if (columns_.empty()) throw bad_input("it has no `events:` line, so its costs have no meaning");
    if (expects_totals_) {
      context_.warnings.incomplete("the file is cut short at line " +
                                   std::to_string(lines_.number()) +
                                   ": its `totals:` line is missing");
    }
    if (in_call_)
      context_.warnings.skipped_incomplete("a call is cut short", "line", lines_.number());
    resolve_undefined_callees();
    estimate_stacks(graph_, context_);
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
    /// Set by the function's `fn=` line. It stays `unknown` if the function is only ever a callee.
    FunctionId id{};
  };
  struct CostColumn {
    std::size_t metric;
    std::int64_t factor;
  };
  /// An event that is a weighted sum of other events, as in `event: S = A + 2 B`.
  struct Derived {
    std::string name;
    std::vector<std::pair<std::string, std::int64_t>> terms;
    std::size_t metric = 0;
    /// The terms as metrics. A term that names no event of the file is left out.
    std::vector<CostColumn> parts;
  };

  void read_line(std::string_view line) {
    if (is_digit(line[0]) || line[0] == '+' || line[0] == '-' || line[0] == '*') {
      if (current_) return read_costs(line);
    } else if (const std::size_t mark = line.find_first_of("=:"); mark != npos) {
      const std::string_view key = line.substr(0, mark);
      const std::string_view value = trim(line.substr(mark + 1));
      if (line[mark] == ':') return read_header(key, value);
      if (read_specification(key, value)) return;
    }
    // Text before the `events:` line is taken for log output, and ignored without a warning.
    if (!columns_.empty()) skipped("it is not a callgrind line");
  }

  void read_header(std::string_view key, std::string_view value) {
    if (key == "events") {
      read_events(value);
    } else if (key == "event") {
      read_derived(value);
    } else if (key == "positions") {
      positions_.clear();
      for (std::string_view word; !(word = take_word(value)).empty();) {
        positions_.push_back({.is_line = word == "line", .is_address = word == "instr"});
        if (positions_.size() > kMostColumns) throw too_wide();
      }
    } else if (key == "creator") {
      from_valgrind_ = value.starts_with("callgrind-");
    } else if (key == "cmd") {
      held_.keep(context_.out.metadata().comments, std::string(held_.text(value)));
    } else if (key == "totals") {
      check_totals(value);
    }
  }

  void read_events(std::string_view names) {
    columns_.clear();
    for (std::string_view word; !(word = take_word(names)).empty();) {
      const Event event = parse_event(word);
      columns_.push_back({samples_.prefer(samples_.metric(event.name, event.unit)), event.factor});
      if (columns_.size() > kMostColumns) throw too_wide();
    }
    terms_are_resolved_ = false;
    // Valgrind ends each part with a `totals:` line, so a missing one shows a cut. Other writers
    // may not write it.
    expects_totals_ = from_valgrind_;
    part_total_ = 0;
  }

  void read_derived(std::string_view text) {
    // A long name for the event may follow a colon.
    text = text.substr(0, text.find(':'));
    const std::size_t equals = text.find('=');
    if (equals == npos || derived_.size() == 100) return;
    Derived event{std::string(trim(text.substr(0, equals)))};
    for (std::string_view term : split(text.substr(equals + 1, 1000), '+')) {
      term = trim(term);
      const std::size_t digits = std::min(term.find_first_not_of("0123456789"), term.size());
      const std::size_t name = std::min(term.find_first_not_of(" *", digits), term.size());
      event.terms.emplace_back(term.substr(name),
                               parse_integer(term.substr(0, digits)).value_or(1));
    }
    held_.add(event.name.size());
    derived_.push_back(std::move(event));
    terms_are_resolved_ = false;
  }

  /// Warns if the first number of a `totals:` line is not the sum of the first event's self costs.
  void check_totals(std::string_view value) {
    expects_totals_ = false;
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
  /// `???` is Valgrind's unknown file or object, and becomes empty.
  StringId name_of(Names& names, std::string_view text) {
    const auto intern = [&](std::string_view name) {
      return symbols_.string(name == "???" && &names != &functions_ ? "" : name);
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
    const StringPool& strings = symbols_.symbols().strings;
    const auto [object, is_new] = mappings_.try_emplace(name_.object);
    if (is_new) object->second = symbols_.module(std::string(strings[name_.object]));
    mapping_ = object->second;
    if (graph_functions_[*current_].id != FunctionId::unknown) return;
    // Valgrind names the deeper levels of a recursion `f'2`, `f'3` and so on. All are shown as `f`.
    std::string_view name = strings[name_.function];
    const std::size_t quote = name.rfind('\'');
    if (quote != npos && is_digits(name.substr(quote + 1))) {
      name = name.substr(0, quote);
      // The total of `f` already includes the deeper levels, so they must add nothing to it.
      graph_.totals.emplace_back(*current_, RecordedGraph::Costs{});
    }
    graph_functions_[*current_].id = function_of(std::string(name));
  }

  /// Valgrind writes C++ names demangled, with their parameters. The function gets the short name,
  /// and keeps the full text as its `system_name` so that other modes of demangling can restore it.
  FunctionId function_of(const std::string& name) {
    const std::string simple = from_valgrind_ ? without_signature(name) : name;
    if (simple != name)
      return symbols_.function({symbols_.string(simple), name_.file, 0, symbols_.string(name)});
    return intern_frame(symbols_, {name, std::string(symbols_.symbols().strings[name_.file])})
        .function;
  }

  /// Removes the position columns from the start of a line of costs. Each is absolute, relative to
  /// the previous line (`+3`, `-3`), or `*` for unchanged. Returns nothing if one is malformed.
  std::optional<LocationId> read_position(std::string_view& text) {
    Frame frame{graph_functions_[*current_].id, file_};
    std::uint64_t address = 0;
    for (Position& position : positions_) {
      const std::string_view word = take_word(text);
      const bool relative = word.starts_with('+') || word.starts_with('-');
      if (word != "*") {
        const std::optional<std::uint64_t> number = parse_number(word.substr(relative ? 1 : 0));
        if (!number) return std::nullopt;
        position.value = (relative ? position.value : 0) + (word[0] == '-' ? -*number : *number);
      }
      if (position.is_line) frame.line = line_number(static_cast<std::int64_t>(position.value));
      if (position.is_address) address = position.value;
    }
    return symbols_.location({&frame, 1}, mapping_, address);
  }

  /// Reads a line of costs. After a `calls=` line it is the total cost of that call; otherwise it
  /// is self cost. Costs that are left out at the end of the line are 0.
  void read_costs(std::string_view text) {
    const bool is_call = std::exchange(in_call_, false);
    const std::optional<LocationId> location = read_position(text);
    if (!location) return skipped("a position is not a number");
    if (!std::exchange(terms_are_resolved_, true)) resolve_terms();
    costs_.assign(context_.out.metrics().size(), 0);
    for (const CostColumn& column : columns_) {
      const std::string_view word = take_word(text);
      if (word.empty()) break;
      const std::optional<std::uint64_t> cost = word == "." ? 0 : parse_number(word);
      if (!cost || __builtin_mul_overflow(*cost, column.factor, &costs_[column.metric])) {
        costs_[column.metric] = 0;
        skipped("a cost is negative, too large or not a number");
      } else if (!is_call && &column == columns_.data()) {
        part_total_ = saturating_add(part_total_, static_cast<std::int64_t>(*cost));
      }
    }
    for (const Derived& event : derived_) {
      std::int64_t sum = 0;
      for (const CostColumn& part : event.parts) {
        sum = checked_add(sum, checked_multiply(costs_[part.metric], part.factor));
      }
      costs_[event.metric] = sum;
    }
    std::vector<std::int64_t>& sums = is_call ? call_at(*location) : self_at(*location);
    held_.add(bytes_of(costs_) - bytes_of(sums));
    sums.resize(costs_.size());
    for (std::size_t m = 0; m < sums.size(); ++m) sums[m] = checked_add(sums[m], costs_[m]);
  }

  /// Looks up the terms of the derived events. This waits for the first line of costs, because an
  /// `event:` line may come before the `events:` line that lists its terms.
  void resolve_terms() {
    const std::vector<Metric>& metrics = context_.out.metrics();
    for (Derived& event : derived_) {
      event.parts.clear();
      for (const auto& [name, factor] : event.terms) {
        const auto metric = std::ranges::find(metrics, name, &Metric::name);
        if (metric != metrics.end())
          event.parts.push_back({static_cast<std::size_t>(metric - metrics.begin()), factor});
      }
      event.metric = samples_.metric(event.name, "count");
    }
  }

  std::vector<std::int64_t>& self_at(LocationId location) {
    const auto [entry, is_new] = selves_.try_emplace({*current_, location}, graph_.selves.size());
    if (is_new) {
      held_.add(64);
      held_.keep(graph_.selves, {*current_, location});
    }
    return graph_.selves[entry->second].costs;
  }

  std::vector<std::int64_t>& call_at(LocationId site) {
    const std::uint32_t callee = number_of(callee_);
    const auto [entry, is_new] = calls_.try_emplace({*current_, site, callee}, graph_.calls.size());
    if (is_new) {
      held_.add(64);
      held_.keep(graph_.calls, {*current_, callee, site});
    }
    return graph_.calls[entry->second].costs;
  }

  /// Writers other than Valgrind often leave out a callee's file or object, so that the callee
  /// matches no `fn=` line. This redirects such a call to the function of that name, if there is
  /// exactly one.
  void resolve_undefined_callees() {
    boost::unordered_flat_map<StringId, std::optional<std::uint32_t>> by_unique_name;
    for (std::uint32_t f = 0; f < graph_functions_.size(); ++f) {
      if (graph_functions_[f].id == FunctionId::unknown) continue;
      const auto [entry, is_new] = by_unique_name.try_emplace(graph_functions_[f].name.function, f);
      if (!is_new) entry->second.reset();
    }
    for (RecordedGraph::Call& call : graph_.calls) {
      if (graph_functions_[call.callee].id != FunctionId::unknown) continue;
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

  ReadContext& context_;
  SymbolBuilder& symbols_;
  Lines lines_;
  SampleWriter samples_{context_.out};
  Holdings held_{context_.out};

  std::vector<CostColumn> columns_;
  std::vector<Derived> derived_;
  bool terms_are_resolved_ = false;
  std::vector<Position> positions_{{.is_line = true}};
  bool from_valgrind_ = false;
  bool expects_totals_ = false;
  /// The sum of the first event's self costs since the last `events:` line.
  std::int64_t part_total_ = 0;

  Names files_;
  Names functions_;
  Names objects_;
  boost::unordered_flat_map<StringId, MappingId> mappings_;
  Name name_;
  /// The file of the costs that follow: the function's own, or that of inlined code.
  StringId file_{};
  MappingId mapping_{};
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
  boost::unordered_flat_map<std::pair<std::uint32_t, LocationId>, std::size_t> selves_;
  boost::unordered_flat_map<std::tuple<std::uint32_t, LocationId, std::uint32_t>, std::size_t>
      calls_;
};

}  // namespace

bool is_callgrind(std::string_view head) {
  bool has_events = false;
  for (std::string_view line : head_lines(head)) {
    line = trim(line);
    if (line.starts_with("# callgrind format") || (has_events && line.starts_with("fn=")))
      return true;
    has_events = has_events || line.starts_with("events:");
  }
  return false;
}

void read_callgrind(ReadContext& context) { CallgrindReader(context).read(); }

}  // namespace emberline
