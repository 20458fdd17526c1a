#include "core/readers/otlp/message.h"

// The numbers and names are those of opentelemetry/proto/profiles/v1development/profiles.proto.
namespace emberline::otlp {
namespace {

class Decoder {
 public:
  Decoder(Cursor& in, Message& message, Holdings& held) : in_(in), message_(message), held_(held) {}

  bool read_field() {
    if (in_.is(1, "resourceProfiles")) {
      list(message_.resources);
    } else if (in_.is(2, "dictionary")) {
      in_.fields([&] { read_table(); });
    } else {
      return false;
    }
    message_.is_old |= in_.has_wrong_type;
    return true;
  }

 private:
  void count(std::size_t bytes) {
    message_.bytes += bytes;
    held_.add(bytes);
  }

  Index index() { return static_cast<Index>(in_.integer()); }

  std::string text() {
    std::string value = in_.text();
    count(value.size());
    return value;
  }

  template <class T>
  void numbers(std::vector<T>& all, bool is_fixed = false) {
    in_.integers(is_fixed, [&](std::int64_t value) {
      count(2 * sizeof(T));
      all.push_back(static_cast<T>(value));
    });
  }

  template <class T>
  void message(T& into) {
    in_.fields([&] { field_of(into); });
  }

  template <class T>
  void list(std::vector<T>& all) {
    in_.each([&] {
      count(2 * sizeof(T));
      message(all.emplace_back());
    });
  }

  void read_table() {
    if (in_.is(1, "mappingTable")) list(message_.mappings);
    if (in_.is(2, "locationTable")) list(message_.locations);
    if (in_.is(3, "functionTable")) list(message_.functions);
    if (in_.is(7, "stackTable")) list(message_.stacks);
    if (in_.is(5, "stringTable")) {
      in_.each([&] {
        count(2 * sizeof(std::string));
        message_.strings.push_back(text());
      });
    }
    if (!in_.is(6, "attributeTable")) return;
    in_.each([&] {
      count(2 * sizeof(Attribute));
      Attribute& attribute = message_.attributes.emplace_back();
      in_.fields([&] {
        if (in_.is(1, "keyStrindex")) attribute.key_string = index();
        if (in_.is(2, "value")) read_value(attribute);
        if (in_.is(3, "unitStrindex")) attribute.unit_string = index();
      });
    });
  }

  void read_value(Attribute& attribute) {
    in_.fields([&] {
      if (in_.is(1, "stringValue")) attribute.text = text();
      if (in_.is(2, "boolValue") || in_.is(4, "doubleValue")) attribute.text = in_.scalar_text();
      if (in_.is(3, "intValue")) attribute.number = in_.integer();
      if (in_.is(8, "stringValueStrindex")) attribute.text_string = index();
    });
  }

  void field_of(Resource& resource) {
    if (in_.is(1, "resource")) {
      in_.fields([&] {
        if (in_.is(1, "attributes")) list(resource.attributes);
      });
    }
    if (!in_.is(2, "scopeProfiles")) return;
    in_.each([&] {
      in_.fields([&] {
        if (in_.is(2, "profiles")) list(resource.profiles);
      });
    });
  }

  /// This is an attribute of a resource. Those of the dictionary have another layout.
  void field_of(Attribute& attribute) {
    if (in_.is(1, "key")) attribute.key = text();
    if (in_.is(2, "value")) read_value(attribute);
    if (in_.is(3, "keyStrindex")) attribute.key_string = index();
  }

  void field_of(Profile& profile) {
    if (in_.is(1, "sampleType")) message(profile.sample_type);
    if (in_.is(2, "samples")) list(profile.samples);
    if (in_.is(3, "timeUnixNano")) profile.time_nanos = in_.integer();
    if (in_.is(4, "durationNano")) profile.duration_nanos = in_.integer();
    if (in_.is(5, "periodType")) message(profile.period_type);
    if (in_.is(6, "period")) profile.period = in_.integer();
    if (in_.is(11, "attributeIndices")) numbers(profile.attributes);
    // No field has this number in protobuf.
    message_.is_old |= in_.is(UINT64_MAX, "sample");
  }

  void field_of(ValueType& type) {
    if (in_.is(1, "typeStrindex")) type.type_string = index();
    if (in_.is(2, "unitStrindex")) type.unit_string = index();
  }

  /// Before OTLP 1.10, field 2 had the values and field 3 the attributes. The link is read only so
  /// that a list in its place shows as a wrong type.
  void field_of(Sample& sample) {
    if (in_.is(1, "stackIndex")) sample.stack = index();
    if (in_.is(2, "attributeIndices")) numbers(sample.attributes);
    if (in_.is(3, "linkIndex")) index();
    if (in_.is(4, "values")) numbers(sample.values);
    if (in_.is(5, "timestampsUnixNano")) numbers(sample.timestamps, true);
  }

  void field_of(Mapping& mapping) {
    if (in_.is(1, "memoryStart")) mapping.start = index();
    if (in_.is(2, "memoryLimit")) mapping.limit = index();
    if (in_.is(3, "fileOffset")) mapping.offset = index();
    if (in_.is(4, "filenameStrindex")) mapping.file_string = index();
    if (in_.is(5, "attributeIndices")) numbers(mapping.attributes);
  }

  void field_of(Location& location) {
    if (in_.is(1, "mappingIndex")) location.mapping = index();
    if (in_.is(2, "address")) location.address = index();
    if (in_.is(3, "lines")) list(location.lines);
  }

  void field_of(Line& line) {
    if (in_.is(1, "functionIndex")) line.function = index();
    if (in_.is(2, "line")) line.line = in_.integer();
    if (in_.is(3, "column")) line.column = in_.integer();
  }

  void field_of(Function& function) {
    if (in_.is(1, "nameStrindex")) function.name_string = index();
    if (in_.is(2, "systemNameStrindex")) function.system_name_string = index();
    if (in_.is(3, "filenameStrindex")) function.file_string = index();
    if (in_.is(4, "startLine")) function.start_line = in_.integer();
  }

  void field_of(Indexes& stack) {
    if (in_.is(1, "locationIndices")) numbers(stack);
  }

  Cursor& in_;
  Message& message_;
  Holdings& held_;
};

}  // namespace

bool read_field(Cursor& in, Message& message, Holdings& held) {
  return Decoder(in, message, held).read_field();
}

}  // namespace emberline::otlp
