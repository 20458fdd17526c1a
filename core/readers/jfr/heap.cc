#include "core/readers/jfr/heap.h"

#include <algorithm>

namespace emberline::jfr {
namespace {

bool is_of_the_jdk(std::string_view name) {
  return name.starts_with("java.") || name.starts_with("jdk.") || name.starts_with("sun.");
}

/// Follows an old object's referrers towards the root. Returns the first field of a class outside
/// the JDK, such as `shop.Cart.items`, or else the last field, or else the kind of root.
std::string holder_of(const Value& event) {
  // The JVM keeps at most 200 links of a chain.
  constexpr int kLongestChain = 256;
  std::string last;
  Value link = event["object"]["referrer"];
  for (int i = 0; link && i < kLongestChain; ++i, link = link["object"]["referrer"]) {
    const std::string field = link["field"]["name"].text();
    if (field.empty()) continue;
    std::string owner = class_name(link["object"]["type"]);
    // A static field belongs to a class's own object, which is described as `Class Name: a.B`.
    const std::string description = link["object"]["description"].text();
    constexpr std::string_view kClassName = "Class Name: ";
    if (description.starts_with(kClassName)) owner = description.substr(kClassName.size());
    last = owner.append(".").append(field);
    if (!is_of_the_jdk(last)) break;
  }
  return last.empty() ? event["root"]["type"].text() : last;
}

}  // namespace

bool Heap::read(const Value& event, const Chunk& chunk) {
  const std::string& type = event.type().name;
  const auto size = [&](std::string_view field) {
    return std::max<std::int64_t>(event[field].integer(), 0);
  };
  if (type == "jdk.OldObjectSample") {
    // With the JDK's default settings these have no stacks.
    if (!event["stackTrace"]) return true;
    const LabelSetId labels = stacks_.labels_of(event, event["object"]["type"]);
    read_object(event, chunk, old_,
                {.labels = stacks_.with_label(labels, "held_by", holder_of(event)),
                 .bytes = size("objectSize")});
  } else if (type == "profiler.LiveObject") {
    read_object(event, chunk, live_,
                {.labels = stacks_.labels_of(event, event["objectClass"]),
                 .bytes = size("allocationSize")});
  } else if (type == "profiler.Malloc" || type == "profiler.Free") {
    Blocks block{.time = chunk.nanos_at(event["startTime"].integer())};
    if (type == "profiler.Malloc") {
      block = {allocators_.strip(stacks_.stack_of(event["stackTrace"])), stacks_.labels_of(event),
               1, size("size"), block.time};
    }
    held_.keep(native_, {event["address"].integer(), block});
  } else {
    return false;
  }
  return true;
}

void Heap::read_object(const Value& event, const Chunk& chunk, Census& census, Blocks object) {
  // The events of one census are written within a moment of each other.
  constexpr std::int64_t kCensusNanos = 100'000'000;
  const std::int64_t now = chunk.nanos_at(event["startTime"].integer());
  if (now > saturating_add(census.time, kCensusNanos)) census.objects.clear();
  census.time = std::max(census.time, now);
  object.stack = stacks_.stack_of(event["stackTrace"]);
  object.time =
      std::max(chunk.nanos_at(event["allocationTime"].integer()), out_.metadata().time_nanos);
  held_.keep(census.objects, object);
}

void Heap::add_objects(const Census& census) {
  // Before version 22, the JDK does not record an old object's size.
  const bool has_sizes = std::ranges::any_of(census.objects, &Blocks::bytes);
  for (const Blocks& object : census.objects) {
    samples_.set(samples_.metric("inuse_objects", "count"), 1);
    if (has_sizes) samples_.set(samples_.metric("inuse_space", "bytes"), object.bytes);
    samples_.add(object.stack, object.labels, object.time);
  }
}

void Heap::add_native_memory() {
  // Each thread has a buffer of its own, so the file's order is not that of time.
  std::ranges::stable_sort(native_, {}, [](const NativeEvent& event) { return event.blocks.time; });
  boost::unordered_flat_map<std::int64_t, Blocks*> live;
  for (NativeEvent& event : native_) {
    // An address that is given out again must have been freed, even if no event says so.
    if (const auto freed = live.find(event.address); freed != live.end()) {
      freed->second->lifetime = elapsed(freed->second->time, event.blocks.time);
      live.erase(freed);
    }
    if (event.blocks.count > 0) live[event.address] = &event.blocks;
  }
  LifetimeWriter writer(out_, samples_, "native_");
  for (const NativeEvent& event : native_) {
    if (event.blocks.count > 0) writer.add(event.blocks);
  }
  writer.finish();
}

void Heap::finish() {
  // Both are samples of the same objects, so their sum would mean nothing.
  add_objects(live_.objects.empty() ? old_ : live_);
  const auto allocates = [](const NativeEvent& event) { return event.blocks.count > 0; };
  if (std::ranges::any_of(native_, allocates)) add_native_memory();
}

}  // namespace emberline::jfr
