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

/// Whether `head` is XML, other than a web page, with a `StackSource` element.
bool is_perfview_xml(std::string_view head);
/// Reads the first `StackSource` of a `.perfView.xml`. If the XML is cut short or damaged, the
/// samples before that point are kept, with a warning.
void read_perfview_xml(ReadContext& context);

/// Builds stacks and samples for both of PerfView's formats, XML and JSON. Frames are named
/// `module!method`. PerfView also writes a sample's process and thread as frames, such as
/// `Thread (8)`; those become labels.
class PerfViewSamples {
 public:
  PerfViewSamples(ReadContext& context, Holdings& held);

  /// A stack without its thread and process frames. `thread` and `process` are the numbers that
  /// `frame` gave those, or 0.
  struct Stack {
    StackId frames{};
    std::uint32_t thread = 0;
    std::uint32_t process = 0;
  };

  /// Returns the number of the frame with this name, for `push` and `from_leaf`.
  std::uint32_t frame(std::string_view name);
  Stack push(Stack caller, std::uint32_t frame);
  Stack from_leaf(std::span<const std::uint32_t> frames);
  /// Adds a sample that counts 1 in `samples` and has the weight `metric`. The file does not give
  /// that weight's unit. `time` is in milliseconds.
  void add(const Stack& stack, Decimal metric, std::optional<Decimal> time);

 private:
  struct Entry {
    /// `none` if the frame names a thread or a process, which the other fields then describe.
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
