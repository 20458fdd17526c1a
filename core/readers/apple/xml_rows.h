#pragma once
#include <cstdint>
#include <string>
#include <string_view>

#include <boost/property_tree/detail/rapidxml.hpp>

#include "core/readers/reader.h"

namespace emberline {

using XmlElement = boost::property_tree::detail::rapidxml::xml_node<char>;

inline std::string_view name_of(const XmlElement& element) {
  return {element.name(), element.name_size()};
}
inline std::string_view text_of(const XmlElement& element) {
  return {element.value(), element.value_size()};
}
/// Returns an empty view if there is no such attribute.
inline std::string_view attribute_of(const XmlElement& element, std::string_view name) {
  const auto* const found =
      element.first_attribute(name.data(), name.size());  // NOLINT(*-data-usage)
  return found == nullptr ? "" : std::string_view(found->value(), found->value_size());
}

/// Streams the `row` elements of xctrace's export, and parses each by itself. That is several times
/// as fast as a streaming parser of XML, and a damaged row spoils no other.
class XmlRows {
 public:
  explicit XmlRows(ReadContext& context) : context_(context) {}

  /// Returns the next row, which lasts until the next call, or null at the end. A row that is
  /// damaged, or an export that is cut short, gives a warning.
  const XmlElement* next();
  /// The number of the latest row, from 1.
  std::uint64_t number() const { return number_; }
  /// How many tables have begun so far.
  std::size_t tables() const { return tables_; }

 private:
  bool find_row();
  bool copy_row();

  ReadContext& context_;
  std::string text_;
  boost::property_tree::detail::rapidxml::xml_document<char> document_;
  std::uint64_t number_ = 0;
  std::size_t tables_ = 0;
  bool is_complete_ = false;
};

}  // namespace emberline
