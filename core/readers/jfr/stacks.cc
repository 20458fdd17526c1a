#include "core/readers/jfr/stacks.h"

#include "core/base/text.h"
#include "core/readers/common/frames.h"
#include "core/readers/common/java_names.h"

namespace emberline::jfr {
std::string class_name(const Value& type) { return java_class_name(type["name"].text()); }

void Stacks::start_chunk() {
  stacks_.clear();
  locations_.clear();
  labels_.clear();
}

LabelSetId Stacks::labels_of(const Value& event, const Value& type) {
  const Value sampled = event["sampledThread"];
  const Value thread = sampled ? sampled : event["eventThread"];
  const std::pair key(thread.identity(), type.identity());
  if (const auto known = labels_.find(key); known != labels_.end()) return known->second;
  const std::string name = thread["javaName"].text();
  const std::int64_t id = thread["osThreadId"].integer();
  const LabelSetId own = samples_.thread(name.empty() ? thread["osName"].text() : name, {},
                                         id == 0 ? "" : std::to_string(id));
  return labels_[key] = with_label(own, "class", class_name(type));
}

LabelSetId Stacks::with_label(LabelSetId labels, std::string_view key, std::string_view text) {
  ProfileBuilder& out = context_.out;
  return text.empty() ? labels : out.with_label(labels, out.text_label(key, text));
}

StackId Stacks::stack_of(const Value& trace) {
  if (const auto known = stacks_.find(trace.identity()); known != stacks_.end()) {
    return known->second;
  }
  std::vector<LocationId> locations;
  for (const Value& frame : trace.items("frames")) locations.push_back(location_of(frame));
  if (trace["truncated"].integer() != 0) {
    locations.push_back(context_.out.symbols().location("[truncated]"));
    context_.warnings.note(
        "some stacks lost their outer frames, and are under [truncated]; "
        "record with -XX:FlightRecorderOptions=stackdepth=2048");
  }
  return stacks_[trace.identity()] = context_.out.stacks().from_leaf(locations);
}

LocationId Stacks::location_of(const Value& frame) {
  const Value method = frame["method"];
  const Value kind = frame["type"];
  const std::int32_t line = line_number(frame["lineNumber"].integer());
  LocationId& location = locations_[{method.identity(), kind.identity(), line}];
  if (location != LocationId::none) return location;

  SymbolBuilder& symbols = context_.out.symbols();
  const std::string owner = method["type"]["name"].text();
  const std::string descriptor = method["descriptor"].text();
  FrameText text{.name = method["name"].text(), .line = line};
  if (kind.text() == "Inlined") text.flags = kInlinedFrame;
  // This is native code. async-profiler gives it the descriptor `()L;`, and its library's name in
  // place of a class.
  if (descriptor == "()L;" || !descriptor.starts_with('(') || owner.empty()) {
    return location = intern_location(symbols, text,
                                      owner.empty() ? MappingId::none : symbols.module(owner));
  }
  text.name = java_class_name(owner) + "." + text.name + java_parameters(descriptor);
  text.file = java_source_path(java_class_name(owner));
  return location = intern_location(symbols, text);
}

}  // namespace emberline::jfr
