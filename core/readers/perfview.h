#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"
#include "core/readers/reader.h"

namespace emberline {

bool is_perfview_xml(std::string_view head);
/// Reads the first `StackSource` of a `.perfView.xml`.
void read_perfview_xml(ReadContext& context);

/// What PerfView's XML and JSON share: frames named `module!method`, among which some stand for a
/// process or a thread.
class PerfViewSamples {
 public:
  PerfViewSamples(ReadContext& context, Holdings& held);

  /// A stack, with the frames that name its owners.
  struct Stack {
    StackId frames{};
    std::uint32_t thread = 0;
    std::uint32_t process = 0;
  };

  std::uint32_t frame(std::string_view name);
  Stack push(Stack caller, std::uint32_t frame);
  Stack from_leaf(std::span<const std::uint32_t> frames);
  /// `time` is in milliseconds.
  void add(const Stack& stack, Decimal metric, std::optional<Decimal> time);

 private:
  struct Entry {
    /// None for an owner.
    LocationId location{};
    bool is_process = false;
    std::string name;
    std::string id;
  };

  ReadContext& context_;
  SampleWriter samples_;
  TextTable<Entry> frames_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, LabelSetId> labels_;
};

}  // namespace emberline
