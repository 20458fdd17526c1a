#include "daemon/pyroscope/query.h"

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/io/decimal.h"
#include "core/io/uri.h"
#include "daemon/fetch/fetch.h"

namespace emberline::pyroscope {
namespace {

namespace chrono = std::chrono;

constexpr std::string_view kPrefix = "pyroscope:";

Error bad_query(const std::string& why) { return {ErrorKind::bad_argument, why, "sources"}; }

std::optional<Time> parse_relative_time(std::string_view text, Time now) {
  static const std::map<char, chrono::seconds> kUnits{{'s', chrono::seconds(1)},
                                                      {'m', chrono::minutes(1)},
                                                      {'h', chrono::hours(1)},
                                                      {'d', chrono::days(1)}};
  if (text == "now") return now;
  if (!text.starts_with("now-") || !kUnits.contains(text.back())) return std::nullopt;
  const auto count = parse_integer<std::uint32_t>(text.substr(4, text.size() - 5));
  return count ? std::optional(now - *count * kUnits.at(text.back())) : std::nullopt;
}

/// A time must name its zone, since the user, this machine and the server may each be in another.
std::optional<Time> parse_calendar_time(std::string_view text) {
  static const Regex kForm(
      R"(^(\d{4})-(\d\d)-(\d\d)T([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?(?:Z|([-+])(\d\d):(\d\d))$)",
      "");
  const std::optional<std::string> fields = kForm.fill(text, R"(\1 \2 \3 \4 \5 \6 \7 \8 \9)");
  if (!fields) return std::nullopt;
  const std::vector<std::string_view> parts = split(*fields, ' ');
  const auto number = [&](std::size_t at) {
    return parse_integer<std::uint16_t>(parts[at]).value_or(0);
  };
  const chrono::year_month_day date{chrono::year(number(0)), chrono::month(number(1)),
                                    chrono::day(number(2))};
  if (!date.ok()) return std::nullopt;
  const chrono::minutes zone = chrono::hours(number(7)) + chrono::minutes(number(8));
  return chrono::sys_days(date) + chrono::hours(number(3)) + chrono::minutes(number(4)) +
         chrono::seconds(number(5)) + (parts[6] == "-" ? zone : -zone);
}

Time parse_time(std::string_view text, Time now) {
  // Later times do not fit a profile, which counts nanoseconds.
  constexpr Time kLatest = chrono::sys_days(chrono::year(2200) / 1 / 1);
  const std::optional<Time> relative = parse_relative_time(text, now);
  const std::optional<Time> time = relative ? relative : parse_calendar_time(text);
  if (time && *time > Time() && *time < kLatest) return *time;
  throw bad_query(quoted_excerpt(text) +
                  " is not a usable time; write it like now, now-30m or 2026-01-31T09:00Z");
}

}  // namespace

bool is_query(std::string_view input) {
  std::error_code ignored;
  return input.starts_with(kPrefix) && !is_url(input) && !std::filesystem::exists(input, ignored);
}

Query Query::parse(std::string_view text, Time now) {
  if (!text.starts_with(kPrefix)) throw bad_query("a query must start with pyroscope:");
  text.remove_prefix(kPrefix.size());
  const std::string_view service = text.substr(0, text.find_first_of("{?"));
  text.remove_prefix(service.size());
  Query query{.service = percent_decoded(service)};
  if (text.starts_with('{')) {
    const std::size_t close = text.rfind('}');
    if (close == npos) throw bad_query("the query's labels lack their closing }");
    query.matchers = trim(text.substr(1, close - 1));
    text.remove_prefix(close + 1);
  }
  if (!text.empty() && !text.starts_with('?'))
    throw bad_query("after the query's labels must come ?, as in {env=\"prod\"}?from=now-1h");
  std::map<std::string, std::string> values{{"type", ""}, {"from", ""}, {"to", "now"}};
  for (const std::string_view pair : split(text.substr(text.empty() ? 0 : 1), '&')) {
    if (pair.empty()) continue;
    const std::string name(pair.substr(0, pair.find('=')));
    if (!values.contains(name) || name == pair)
      throw bad_query(quoted_excerpt(pair) +
                      " is none of type=, from= and to=; labels go in braces, as in "
                      "pyroscope:api{env=\"prod\"}");
    values[name] = percent_decoded(pair.substr(name.size() + 1));
  }
  query.type = values["type"];
  query.end = parse_time(values["to"], now);
  query.start =
      values["from"].empty() ? query.end - chrono::hours(1) : parse_time(values["from"], now);
  if (query.start >= query.end) throw bad_query("the query's range must start before it ends");
  return query;
}

std::string Query::selector(const std::string& more) const {
  std::vector<std::string> all{service.empty() ? "" : equals("service_name", service), more,
                               matchers};
  std::erase(all, "");
  return "{" + join(all, ",") + "}";
}

std::string Query::range_text() const {
  const auto text = [](Time time) {
    return fmt::format("{:%Y-%m-%d %H:%M}", fmt::gmtime(chrono::system_clock::to_time_t(time)));
  };
  const bool is_one_day = chrono::floor<chrono::days>(start) == chrono::floor<chrono::days>(end);
  return fmt::format("from {} to {} UTC", text(start),
                     text(end).substr(is_one_day ? text(end).find(' ') + 1 : 0));
}

std::string equals(std::string_view name, std::string_view value) {
  std::string text = std::string(name) + "=\"";
  for (const char c : value) {
    if (c == '"' || c == '\\' || c == '\n') text += '\\';
    text += c == '\n' ? 'n' : c;
  }
  return text + '"';
}

}  // namespace emberline::pyroscope
