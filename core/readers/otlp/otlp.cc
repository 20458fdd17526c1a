#include "core/readers/otlp/otlp.h"

#include <algorithm>

#include "core/io/binary.h"
#include "core/readers/json/format.h"
#include "core/readers/otlp/samples.h"
#include "core/readers/pprof/wire.h"

// Reads OpenTelemetry's profiles one message at a time, since each has a dictionary of its own.
namespace emberline {
namespace {

/// The collector writes a big-endian length before each message.
bool has_length_first(std::string_view head) {
  return head.size() > 4 && head[0] != '\n' && static_cast<unsigned char>(head[0]) < '\t' &&
         head[4] == '\n';
}

class OtlpJson : public JsonFormat {
 public:
  explicit OtlpJson(JsonContext& context)
      : context_(context), samples_(context.read, context.samples) {}

  bool take(std::string_view key) override {
    is_found_ |= key == "resourceProfiles";
    return otlp::read_field(*otlp::json_cursor(context_.json, key), message_, context_.held);
  }
  bool found() const override { return is_found_; }

  bool end_document() override {
    // A message that is cut short may lack a part of its dictionary.
    if (!context_.json.cut()) samples_.add(message_);
    context_.held.release(std::exchange(message_, {}).bytes);
    return true;
  }
  void build() override { samples_.finish(); }

 private:
  JsonContext& context_;
  otlp::Samples samples_;
  otlp::Message message_;
  bool is_found_ = false;
};

}  // namespace

/// There is no magic number. The first field is a message of a resource, scopes and perhaps a URL,
/// whereas that of pprof holds only numbers.
bool is_otlp(std::string_view head) {
  // A text's first bytes can parse as fields, but they have no control characters.
  const auto is_control = [](unsigned char c) { return c < '\t' || (c > '\r' && c < '\x1b'); };
  if (has_length_first(head)) head.remove_prefix(4);
  if (!head.starts_with('\n') || std::ranges::none_of(head.substr(0, 256), is_control))
    return false;
  const char* at = head.data();
  const char* end = at + head.size();
  wire::Field field;
  if (!wire::read_header(at, end, field)) return false;
  end = at + std::min<std::uint64_t>(field.length, end - at);
  bool has_scopes = false;
  for (; at != end; at += std::min<std::uint64_t>(field.length, end - at)) {
    if (!wire::read_header(at, end, field) || field.type != wire::kBytes || field.number > 3)
      return false;
    has_scopes |= field.number == 2;
  }
  return has_scopes;
}

void read_otlp(ReadContext& context) {
  SampleWriter writer(context.out);
  Holdings held(context.out);
  otlp::Samples samples(context, writer);
  BinaryReader file(context.in);
  file.order = std::endian::big;
  const bool has_lengths = has_length_first(context.in.peek(5));
  try {
    while (!context.in.at_end()) {
      const auto in = otlp::protobuf_cursor(
          context.in, has_lengths ? file.number<std::uint32_t>() : otlp::kToTheEnd);
      otlp::Message message;
      in->fields([&] { otlp::read_field(*in, message, held); });
      samples.add(message);
      held.release(message.bytes);
    }
  } catch (const Damaged& damage) {
    context.warnings.incomplete(std::string(damage.what()) +
                                "; that message of OTLP and those after it are missing");
  }
  samples.finish();
}

std::unique_ptr<JsonFormat> otlp_format(JsonContext& context) {
  return std::make_unique<OtlpJson>(context);
}

}  // namespace emberline
