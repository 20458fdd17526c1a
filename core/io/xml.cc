#include "core/io/xml.h"

#include <algorithm>

#include <expat.h>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/decimal.h"

namespace emberline {
namespace {

/// Repairs invalid UTF-8 and replaces control characters with spaces. PerfView writes those, both
/// raw and as `&#x1;`, although XML forbids them and expat would stop there.
std::string as_legal_xml(std::string_view bytes) {
  const auto is_forbidden = [](unsigned code) {
    return code < ' ' && code != '\t' && code != '\n' && code != '\r';
  };
  std::string text = is_utf8(bytes) ? std::string(bytes) : repair_utf8(bytes);
  for (char& letter : text)
    letter = is_forbidden(static_cast<unsigned char>(letter)) ? ' ' : letter;
  std::string legal;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = text.find("&#", at)) != npos; ++at) {
    std::string_view number = std::string_view(text).substr(at + 2, 8);
    number = number.substr(0, number.find(';'));
    const bool is_hex = number.starts_with('x');
    const auto code = parse_integer<unsigned>(number.substr(is_hex ? 1 : 0), is_hex ? 16 : 10);
    if (!code || !is_forbidden(*code)) continue;
    legal.append(text, copied, at - copied) += ' ';
    copied = std::min(at + number.size() + 3, text.size());
    at = copied - 1;
  }
  return copied == 0 ? text : legal.append(text, copied);
}

Error xml_too_long() { return {ErrorKind::over_limit, "it has an XML value of more than 64 MiB"}; }

}  // namespace

/// Forwards a callback from expat to a method. An exception must not unwind through expat's C code,
/// so it is stored for `parse_some` to throw.
template <auto kMethod, class... Arguments>
void XmlParser::call(void* data, Arguments... arguments) {
  auto& self = *static_cast<XmlParser*>(data);
  if (self.finished_ || self.failure_) return;
  try {
    (self.*kMethod)(arguments...);
  } catch (...) {
    self.failure_ = std::current_exception();
  }
}

// UTF-16 and UTF-32 were already converted to UTF-8, so that overrides the XML declaration.
XmlParser::XmlParser(Input& in) : in_(in), parser_(XML_ParserCreate("UTF-8"), XML_ParserFree) {
  if (!parser_) throw std::bad_alloc();
  XML_SetUserData(parser_.get(), this);
  XML_SetElementHandler(parser_.get(), call<&XmlParser::on_start, const char*, const char**>,
                        call<&XmlParser::on_end, const char*>);
  XML_SetCharacterDataHandler(parser_.get(), call<&XmlParser::on_text, const char*, int>);
}

XmlParser::~XmlParser() = default;

void XmlParser::parse(std::size_t root, Warnings& warnings) {
  lines_before_ = std::ranges::count(in_.peek(root).substr(0, root), '\n');
  in_.skip(root);
  while (!finished_ && parse_some(warnings)) continue;
}

std::uint64_t XmlParser::line() const {
  return lines_before_ + XML_GetCurrentLineNumber(parser_.get());
}

void XmlParser::on_start(const char* element, const char** attributes) {
  if (++depth_ > kMaxNesting)
    throw Error(ErrorKind::over_limit, "its XML is nested more than 10,000 levels deep");
  text_.clear();
  start(element, {attributes});
}

void XmlParser::on_end(const char* element) {
  finished_ = --depth_ == 0;
  end(element, text_);
}

void XmlParser::on_text(const char* text, int size) {
  if (text_.append(text, static_cast<std::size_t>(size)).size() > kMaxRecord) throw xml_too_long();
}

/// Feeds expat the next piece of the input. Returns false at the end or at damage.
bool XmlParser::parse_some(Warnings& warnings) {
  // expat buffers an unfinished tag or comment, and scans it again with each piece. Feeding at
  // least as much as is buffered keeps the total work linear.
  const auto buffered = static_cast<std::size_t>(
      bytes_fed_ - std::max<XML_Index>(XML_GetCurrentByteIndex(parser_.get()), 0));
  if (buffered > kMaxRecord) throw xml_too_long();
  // A piece ends at a `>`, so that `as_legal_xml` never sees half a character or reference.
  std::string_view bytes = in_.peek(std::min(buffered, kMaxRecord - buffered) + 1);
  for (std::size_t seen = 0; bytes.size() > seen && bytes.find('>', seen) == npos;) {
    seen = bytes.size();
    if (seen > kMaxRecord) throw xml_too_long();
    bytes = in_.peek(std::min(2 * seen, kMaxRecord + 1));
  }
  const bool last = bytes.find('>') == npos;
  if (!last) bytes = bytes.substr(0, bytes.rfind('>') + 1);
  const std::string text = as_legal_xml(bytes);
  in_.skip(bytes.size());
  bytes_fed_ += std::ssize(text);
  const XML_Status status =
      XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), last ? 1 : 0);
  if (failure_) std::rethrow_exception(failure_);
  if (status == XML_STATUS_OK || finished_) return !last;
  const std::string problem = last ? "cut short at line " + std::to_string(line())
                                   : "damaged at line " + std::to_string(line()) + " (" +
                                         XML_ErrorString(XML_GetErrorCode(parser_.get())) + ")";
  warnings.incomplete("the XML is " + problem + "; the samples after that are missing");
  return false;
}

}  // namespace emberline
