#pragma once
#include <memory>
#include <string_view>

#include "core/io/json.h"
#include "core/readers/common/samples.h"
#include "core/readers/reader.h"

namespace emberline {

/// The state that all `JsonFormat` objects of one document share.
struct JsonContext {
  ReadContext& read;
  JsonReader& json;
  Holdings& held;
  SampleWriter& samples;
};

/// The reader of one JSON format.
///
/// A document is read only once, and the key that reveals its format may come last. So every
/// top-level key is offered to each format in turn, and a format stores what it takes. At the end,
/// the first format that has `found` a profile is asked to `build` it.
class JsonFormat {
 public:
  virtual ~JsonFormat() = default;
  /// If `key` belongs to this format, reads its value and returns true. Otherwise it must leave the
  /// JSON cursor where it is. The members of `shared`, `profile` and `result` count as top-level
  /// keys, and a document that is an array is offered as the value of `traceEvents`.
  virtual bool take(std::string_view key) = 0;
  /// Whether the keys taken so far show that the document is in this format.
  virtual bool found() const = 0;
  /// Adds what was taken to the profile. It is called once, after the last document.
  virtual void build() = 0;
  /// Is called after each document. It returns true if the format's files may have several, one on
  /// each line, whose keys it is then offered too.
  virtual bool end_document() { return false; }
};

std::unique_ptr<JsonFormat> bpftrace_format(JsonContext& context);
std::unique_ptr<JsonFormat> dhat_format(JsonContext& context);
std::unique_ptr<JsonFormat> firefox_format(JsonContext& context);
std::unique_ptr<JsonFormat> otlp_format(JsonContext& context);
std::unique_ptr<JsonFormat> speedscope_format(JsonContext& context);
std::unique_ptr<JsonFormat> stackprof_format(JsonContext& context);
std::unique_ptr<JsonFormat> trace_format(JsonContext& context);
std::unique_ptr<JsonFormat> v8_format(JsonContext& context);

}  // namespace emberline
