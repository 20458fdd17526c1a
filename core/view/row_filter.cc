#include "core/view/row_filter.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <iomanip>
#include <sstream>

#include <boost/describe/enum_from_string.hpp>
#include <boost/describe/enum_to_string.hpp>

#include "core/base/error.h"
#include "core/base/text.h"

namespace emberline {
namespace {

Error bad_row_filter(const std::string& message) { return {ErrorKind::bad_argument, message}; }

/// Lets a word be spelled as options are: `show-from` or `show_from`.
std::string underscored(std::string word) {
  std::ranges::replace(word, '-', '_');
  return word;
}

void write_part(std::ostream& out, std::int32_t number) { out << number; }
void write_part(std::ostream& out, const std::string& text) {
  if (text.empty() || text.find_first_of(" \t\n\v\f\r\"") != npos) {
    out << std::quoted(text);
  } else {
    out << text;
  }
}

void read_part(const std::string& text, std::string& part) { part = text; }
void read_part(const std::string& text, std::int32_t& part) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), part);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw bad_row_filter("expected a whole number, got " + quoted_excerpt(text));
  }
}

}  // namespace

std::string row_filter_text(const RowFilter& filter) {
  std::ostringstream out;
  out << boost::describe::enum_to_string(filter.action, "");
  for_each_part(filter.row, [&](std::string_view name, const auto& part) {
    if (part) write_part(out << ' ' << name << '=', *part);
  });
  return std::move(out).str();
}

RowFilter parse_row_filter(std::string_view text) {
  std::istringstream in{std::string(trim(text))};
  RowFilter filter;
  std::string action;
  in >> action;
  if (!boost::describe::enum_from_string(underscored(action).c_str(), filter.action)) {
    throw bad_row_filter("expected focus, ignore, hide, show_from or collapse first, got " +
                         quoted_excerpt(action));
  }
  for (std::string name; std::getline(in >> std::ws, name, '=');) {
    std::vector<std::string> names;
    bool is_known = false;
    for_each_part(filter.row, [&](std::string_view own_name, auto& part) {
      names.emplace_back(own_name);
      if (underscored(name) != own_name) return;
      is_known = true;
      std::string value;
      if (std::isspace(in.peek()) != 0 || !(in >> std::quoted(value))) {
        throw bad_row_filter(name + " needs a value, and a closing quote if it has an opening one");
      }
      read_part(value, part.emplace());
    });
    if (!is_known) {
      throw bad_row_filter("expected PART=VALUE with one of " + join(names, ", ") + ", got " +
                           quoted_excerpt(name) + "; put a value with spaces in double quotes");
    }
  }
  return filter;
}

}  // namespace emberline
