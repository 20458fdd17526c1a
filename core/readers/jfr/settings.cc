#include "core/readers/jfr/settings.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/model/units.h"

namespace emberline::jfr {
namespace {

// async-profiler writes a period of 0 if the user gave none, and then uses these.
constexpr std::int64_t kDefaultCpuPeriod = 10'000'000;
constexpr std::int64_t kDefaultWallPeriod = 50'000'000;

/// async-profiler's events that a CPU clock drives. With another, such as `cache-misses`, its
/// `interval` is a number of those events.
constexpr std::array<std::string_view, 6> kCpuClocks{"",       "cpu",       "itimer",
                                                     "ctimer", "cpu-clock", "task-clock"};

/// Returns the nanoseconds in a setting like `20 ms`. async-profiler writes nanoseconds with no
/// unit. Returns nothing for other settings, such as `off` or `150/s`.
std::optional<std::int64_t> parse_period(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::optional<std::int64_t> number = parse_integer(text.substr(0, digits));
  const std::string_view name = trim(text.substr(digits));
  const std::optional<Unit> unit = find_unit(name.empty() ? "ns" : name);
  if (!number || !unit || unit->family != UnitFamily::time) return std::nullopt;
  const double nanos = static_cast<double>(*number) * unit->size;
  return nanos > 0 && nanos < 1e12 ? std::optional(static_cast<std::int64_t>(nanos)) : std::nullopt;
}

std::optional<std::int64_t> parse_option(std::string_view text, std::int64_t by_default) {
  return text == "0" ? by_default : parse_period(text);
}

}  // namespace

void Settings::read(Chunk& chunk, Holdings& held) {
  std::map<std::string, std::string> options;
  Periods periods;
  chunk.for_each_event([&](const Value& event) {
    if (event.type().name != "jdk.ActiveSetting") return;
    const std::string name = event["name"].text();
    if (name == "event" || name == "interval" || name == "wall") {
      options[name] = event["value"].text();
    } else if (name == "period") {
      const Type* const type = chunk.find_type(static_cast<std::uint64_t>(event["id"].integer()));
      const std::optional<std::int64_t> period = parse_period(event["value"].text());
      if (type == nullptr || !type->name.ends_with("Sample") || !period) return;
      held.add(64 + type->name.size());
      periods[type->name][event["startTime"].integer()] = *period;
    }
  });
  if (!periods.empty()) options_.reset();
  for (auto& [type, by_tick] : periods) periods_[type] = std::move(by_tick);
  if (options.empty()) return;
  const bool has_wall = options.contains("wall");
  const bool is_timed = std::ranges::count(kCpuClocks, options["event"]) > 0;
  options_ = {options["event"] == "wall", has_wall,
              is_timed ? parse_option(options["interval"], kDefaultCpuPeriod) : std::nullopt,
              parse_option(options[has_wall ? "wall" : "interval"], kDefaultWallPeriod)};
}

bool Settings::is_wall_clock(const Value& execution_sample) const {
  if (!options_) return false;
  if (options_->is_all_wall) return true;
  // Beside `wall`, only CPU samples lack a thread state. Without that option the state says
  // nothing, because version 2.9 gives CPU samples a state too.
  if (!options_->has_wall) return false;
  const Value state = execution_sample["state"];
  return state && state.text() != "STATE_DEFAULT";
}

std::optional<std::int64_t> Settings::wall_period() const {
  return options_ ? options_->wall_period : std::nullopt;
}

std::optional<std::int64_t> Settings::period_of(const Value& event) const {
  if (options_ && event.type().name == "jdk.ExecutionSample") return options_->cpu_period;
  const auto type = periods_.find(event.type().name);
  if (type == periods_.end()) return std::nullopt;
  // A chunk's settings are written just after it starts, so the first also holds before its tick.
  const auto next = type->second.upper_bound(event["startTime"].integer());
  return (next == type->second.begin() ? next : std::prev(next))->second;
}

}  // namespace emberline::jfr
