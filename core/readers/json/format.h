#pragma once
#include <memory>
#include <string_view>

#include "core/io/json.h"
#include "core/readers/common/samples.h"
#include "core/readers/reader.h"

namespace emberline {

/// What the readers of one JSON document share.
struct JsonContext {
  ReadContext& read;
  JsonReader& json;
  Holdings& held;
  SampleWriter& samples;
};

/// Keys come in any order, and the one that shows the format may come last. So each format takes
/// the keys that it knows, and only at the end does the one that was found add to the profile.
class JsonFormat {
 public:
  virtual ~JsonFormat() = default;
  /// Reads the value of a top-level key, if it is this format's. The members of `shared` count as
  /// top-level keys too, and a document that is an array is the value of `traceEvents`.
  virtual bool take(std::string_view key) = 0;
  virtual bool found() const = 0;
  virtual void build() = 0;
};

std::unique_ptr<JsonFormat> firefox_format(JsonContext& context);
std::unique_ptr<JsonFormat> speedscope_format(JsonContext& context);
std::unique_ptr<JsonFormat> trace_format(JsonContext& context);
std::unique_ptr<JsonFormat> v8_format(JsonContext& context);

}  // namespace emberline
