#pragma once
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/warnings.h"
#include "core/io/input.h"

struct XML_ParserStruct;

namespace emberline {

/// The attributes of an element, as expat gives them: names and values in turn, and then null.
struct XmlAttributes {
  const char** pairs;

  /// Returns an empty view with a null `data()` if there is no such attribute.
  std::string_view operator[](std::string_view name) const {
    for (const char** pair = pairs; *pair != nullptr; pair += 2) {
      if (name == pair[0]) return pair[1];
    }
    return {};
  }
};

/// Streams an XML document through expat, and calls a subclass for each element.
class XmlParser {
 public:
  explicit XmlParser(Input& in);
  virtual ~XmlParser();
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;

 protected:
  /// Reads the element that starts `root` bytes into the input, all of which must have been peeked
  /// at. Starting there skips any DOCTYPE, so no entity is ever defined, expanded or fetched. If
  /// the text is cut short or damaged, it stops there with a warning.
  void parse(std::size_t root, Warnings& warnings);
  /// Ends `parse` before the root element does.
  void finish() { finished_ = true; }
  std::uint64_t line() const;

  virtual void start(std::string_view element, XmlAttributes attributes) = 0;
  /// `text` is what came after the start of the latest element.
  virtual void end(std::string_view element, std::string_view text) = 0;

 private:
  template <auto kMethod, class... Arguments>
  static void call(void* data, Arguments... arguments);
  void on_start(const char* element, const char** attributes);
  void on_end(const char* element);
  void on_text(const char* text, int size);
  bool parse_some(Warnings& warnings);

  Input& in_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  std::exception_ptr failure_;
  std::string text_;
  /// The lines before the root element, which expat's line numbers leave out.
  std::uint64_t lines_before_ = 0;
  std::int64_t bytes_fed_ = 0;
  std::size_t depth_ = 0;
  bool finished_ = false;
};

}  // namespace emberline
