#include "core/readers/apple/xml_rows.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"

namespace emberline {
namespace {

namespace rapidxml = boost::property_tree::detail::rapidxml;

constexpr std::string_view kRowEnd = "</row>";
constexpr std::string_view kExportEnd = "</trace-query-result>";

/// The parser recurses into each element. This counts every tag that has content as a further
/// level, so that no text can mislead it, and a real row has far fewer.
void check_nesting(std::string_view row) {
  if (row.size() < 3 * kMaxNesting) return;
  std::size_t levels = 0;
  for (std::size_t at = 0; (at = row.find('>', at + 1)) != npos;)
    levels += row[at - 1] != '/' ? 1 : 0;
  if (levels > 2 * kMaxNesting)
    throw Error(ErrorKind::over_limit,
                "a row of its XML has more than 10,000 elements with content");
}

}  // namespace

const XmlElement* XmlRows::next() {
  while (find_row() && copy_row()) {
    ++number_;
    check_nesting(text_);
    document_.clear();
    try {
      document_.parse<rapidxml::parse_no_data_nodes | rapidxml::parse_validate_closing_tags |
                      rapidxml::parse_no_string_terminators>(text_.data());
      return document_.first_node();
    } catch (const rapidxml::parse_error&) {
      context_.warnings.skipped("its XML is damaged", "row", number_);
    }
  }
  if (!is_complete_)
    context_.warnings.incomplete("the XML is cut short; the samples after that are missing");
  return nullptr;
}

bool XmlRows::find_row() {
  Input& in = context_.in;
  for (std::string_view rest; !(rest = in.peek(kExportEnd.size())).empty();) {
    if (rest.starts_with("<row>")) return true;
    tables_ += rest.starts_with("<schema") ? 1 : 0;
    is_complete_ |= rest.starts_with(kExportEnd);
    in.skip(std::min(rest.find('<', 1), rest.size()));
  }
  return false;
}

bool XmlRows::copy_row() {
  is_complete_ = false;
  for (std::size_t wanted = 1;;) {
    const std::string_view rest = context_.in.peek(wanted);
    // The last letter of the closing tag is much rarer than its first.
    for (std::size_t at = kRowEnd.size() - 3; (at = rest.find("w>", at + 1)) != npos;) {
      if (!rest.substr(0, at + 2).ends_with(kRowEnd)) continue;
      text_.assign(rest, 0, at + 2);
      context_.in.skip(text_.size());
      return true;
    }
    if (rest.size() > kMaxRecord)
      throw Error(ErrorKind::over_limit, "a row of its XML has more than 64 MiB");
    if (rest.size() < wanted) return false;
    wanted = 2 * rest.size() + 1;
  }
}

}  // namespace emberline
