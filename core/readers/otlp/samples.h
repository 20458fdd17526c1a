#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "core/readers/otlp/message.h"
#include "core/readers/reader.h"

namespace emberline::otlp {

/// Adds the samples of one message after another to the profile. Profiles of one type and unit add
/// up across resources and messages, and the type of the first is the default metric.
class Samples {
 public:
  Samples(ReadContext& context, SampleWriter& writer) : context_(context), writer_(writer) {}

  /// Throws if the message is of another layout or signal.
  void add(const Message& message);
  void finish();

 private:
  class Tables;

  std::size_t metric_of(const ValueType& type, const Tables& tables);
  void add_profile(const Profile& profile, const std::vector<Label>& labels, Tables& tables);
  void add_sample(const Sample& sample, const Profile& profile, std::size_t metric, StackId stack,
                  LabelSetId labels);

  ReadContext& context_;
  SampleWriter& writer_;
  /// Messages repeat their mappings, and each should be symbolized once.
  std::map<std::tuple<StringId, StringId, std::uint64_t, std::uint64_t, std::uint64_t>, MappingId>
      mappings_;
  std::int64_t end_nanos_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace emberline::otlp
