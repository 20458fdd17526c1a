#pragma once
#include <string>
#include <string_view>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/readers/jfr/chunk.h"

namespace emberline::jfr {

/// Returns the name of a class as Java spells it, such as `java.util.Map` or `int[]`.
std::string class_name(const Value& type);

/// Adds the stacks and the labels of events to the profile.
class Stacks {
 public:
  Stacks(ReadContext& context, SampleWriter& samples) : context_(context), samples_(samples) {}

  /// Must be called for each chunk, since a `Value::identity` holds only within one.
  void start_chunk();

  StackId stack_of(const Value& trace);
  /// Returns the labels of the event's thread and, as `class`, of the object's `type` if that is
  /// not null.
  LabelSetId labels_of(const Value& event, const Value& type = {});
  /// Adds a label to a set, unless its text is empty.
  LabelSetId with_label(LabelSetId labels, std::string_view key, std::string_view text);

 private:
  LocationId location_of(const Value& frame);

  ReadContext& context_;
  SampleWriter& samples_;
  boost::unordered_flat_map<std::size_t, StackId> stacks_;
  boost::unordered_flat_map<std::tuple<std::size_t, std::size_t, std::int32_t>, LocationId>
      locations_;
  boost::unordered_flat_map<std::pair<std::size_t, std::size_t>, LabelSetId> labels_;
};

}  // namespace emberline::jfr
