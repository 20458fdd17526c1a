#include "core/readers/graph/callgrind_events.h"

#include <algorithm>
#include <optional>

#include "core/base/text.h"
#include "core/model/units.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"

namespace emberline::callgrind {
namespace {

constexpr std::size_t kMostEvents = 1000;
/// Every line of costs takes one step for each term of each derived event.
constexpr std::size_t kMostTerms = 10'000;

Error too_many_events() { return {ErrorKind::over_limit, "it has more than 1,000 events"}; }

/// Multiplying a cost by `factor` and dividing it by `scale` gives the cost in `unit`.
struct Measure {
  std::string_view unit = "count";
  std::int64_t factor = 1;
  std::int64_t scale = 1;
};

std::size_t count_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

/// Parses a unit of time or size, such as `ms` or `10ns`. Emberline's own export writes
/// `bytes/100` for costs in hundredths of a byte.
std::optional<Measure> parse_measure(std::string_view text) {
  Measure measure;
  if (const std::size_t slash = text.find('/'); slash != npos) {
    const std::string_view scale = text.substr(slash + 1);
    if (!scale.starts_with('1') || scale.find_first_not_of('0', 1) != npos || scale.size() > 10)
      return std::nullopt;
    measure.scale = parse_integer(scale).value_or(1);
    text = text.substr(0, slash);
  }
  if (text == "count") return measure;
  const std::size_t digits = count_digits(text);
  const double multiple = parse_integer<std::uint16_t>(text.substr(0, digits)).value_or(1);
  text.remove_prefix(digits);
  const std::optional<Unit> unit = find_unit(text);
  if (!unit || unit->family == UnitFamily::gcu) return std::nullopt;
  measure.unit = unit->family == UnitFamily::time ? "nanoseconds" : "bytes";
  const double factor = scale_value(multiple, text, measure.unit).value;
  if (factor < 1 || factor > 1e15) return std::nullopt;
  measure.factor = static_cast<std::int64_t>(factor);
  return measure;
}

/// Returns the unit that ends a long name, such as `Reachable Bytes` or `sysTime (elapsed ms)`.
std::optional<Measure> measure_at_end(std::string_view name) {
  const std::size_t space = name.find_last_of(" \t");
  std::string_view word = name.substr(space + 1);
  if (space != npos && to_lower(trim(name.substr(0, space))).ends_with("per")) return std::nullopt;
  // A lone letter, as in `Cache B`, is no evidence of a unit.
  if (word.size() < 2) return std::nullopt;
  if (word.ends_with(')')) word.remove_suffix(1);
  if (word.starts_with('(')) word.remove_prefix(1);
  return parse_measure(word);
}

Measure measure_of(std::string_view name, std::string_view long_name, const Dialect& dialect) {
  std::optional<Measure> measure;
  if (const std::size_t open = last_group(name); open != npos) {
    measure = parse_measure(name.substr(open + 1, name.size() - open - 2));
  }
  if (!measure) measure = measure_at_end(long_name);
  // A remark may follow the unit, as in `Definitely lost Bytes (direct plus indirect)`.
  if (!measure) measure = measure_at_end(trim(long_name.substr(0, last_group(long_name))));
  const auto* const implied = std::ranges::find(dialect.units, name, &Dialect::ImpliedUnit::event);
  if (!measure && implied != dialect.units.end()) measure = parse_measure(implied->unit);
  if (!measure && name.size() > 1) measure = parse_measure(name);
  return measure.value_or(Measure{});
}

}  // namespace

void Events::list(std::string_view names) {
  listed_.clear();
  for (std::string_view word; !(word = take_word(names)).empty();) {
    listed_.emplace_back(word);
    if (listed_.size() > kMostEvents) throw too_many_events();
  }
  is_resolved_ = false;
}

void Events::describe(std::string_view text) {
  is_resolved_ = false;
  const std::size_t colon = text.find(':');
  const std::string_view formula = text.substr(0, colon);
  const std::size_t equals = formula.find('=');
  const std::string name(held_.text(trim(formula.substr(0, equals))));
  if (colon != npos) long_names_[name] = held_.text(trim(text.substr(colon + 1)));
  if (long_names_.size() > kMostEvents) throw too_many_events();
  if (equals == npos) return;

  // Each part of a file repeats the header.
  auto event = std::ranges::find(derived_, name, &Derived::name);
  if (event == derived_.end()) event = derived_.insert(event, {name});
  if (derived_.size() > kMostEvents) throw too_many_events();
  term_count_ -= std::exchange(event->terms, {}).size();
  const std::string_view sum = held_.text(formula.substr(equals + 1));
  term_count_ += static_cast<std::size_t>(std::ranges::count(sum, '+')) + 1;
  if (term_count_ > kMostTerms) {
    throw Error(ErrorKind::over_limit, "its derived events have more than 10,000 terms");
  }
  for (std::string_view term : split(sum, '+')) {
    term = trim(term);
    const std::size_t digits = count_digits(term);
    const std::size_t start = std::min(term.find_first_not_of(" *", digits), term.size());
    const std::optional<std::int64_t> factor =
        digits == 0 ? 1 : parse_integer(term.substr(0, digits));
    if (!factor) refuse_overflow();
    event->terms.emplace_back(term.substr(start), *factor);
  }
}

void Events::resolve(const Dialect& dialect) {
  columns_.clear();
  for (const std::string& name : listed_) {
    // An event keeps the unit that it had in the first part, so that the parts can be summed.
    const auto [entry, is_new] = known_.try_emplace(name);
    if (is_new) {
      const auto described = long_names_.find(name);
      const Measure measure =
          measure_of(name, described == long_names_.end() ? "" : described->second, dialect);
      entry->second = {samples_.prefer(samples_.metric(name, measure.unit)), measure.factor};
      context_.out.metrics()[entry->second.metric].scale = measure.scale;
    }
    columns_.push_back(entry->second);
  }
  for (Derived& event : derived_) resolve(event);
  is_resolved_ = true;
}

void Events::resolve(Derived& event) {
  const std::vector<Metric>& metrics = context_.out.metrics();
  event.parts.clear();
  for (const auto& [name, factor] : event.terms) {
    if (const auto term = known_.find(name); term != known_.end()) {
      event.parts.push_back({{term->second.metric, factor}, term->second.factor});
    } else {
      context_.warnings.note("the event " + quoted_excerpt(event.name) + " includes " +
                             quoted_excerpt(name) + ", which the file lacks, so it may be too low");
    }
  }
  // A sum of times is a time. Any other sum is a count, made from the costs as the file has them.
  std::string unit = event.parts.empty() ? "count" : metrics[event.parts[0].metric].unit;
  if (std::ranges::all_of(event.parts,
                          [&](const Column& part) { return metrics[part.metric].unit == unit; })) {
    for (Derived::Part& part : event.parts) part.divisor = 1;
  } else {
    unit = "count";
  }
  event.metric = samples_.metric(event.name, unit);
  known_.try_emplace(event.name, Column{event.metric});
}

void Events::derive(std::vector<std::int64_t>& costs) const {
  for (const Derived& event : derived_) {
    std::int64_t sum = 0;
    for (const Derived::Part& part : event.parts) {
      sum = checked_add(sum, checked_multiply(costs[part.metric] / part.divisor, part.factor));
    }
    costs[event.metric] = sum;
  }
}

}  // namespace emberline::callgrind
