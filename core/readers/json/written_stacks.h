#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/readers/common/frames.h"
#include "core/readers/json/format.h"
#include "core/readers/json/writer_dialects.h"

namespace emberline {

/// The frames and stacks of a Chrome trace or a speedscope file, as the file has them. What they
/// mean depends on the writer, which may be named last. So a reader collects them here, calls
/// `resolve` with the writer's dialect, and only then adds samples.
class WrittenStacks {
 public:
  explicit WrittenStacks(JsonContext& context) : context_(context) {}

  /// Returns the frame's number, counting from 0. If the frame has no file, its name may spell one.
  std::uint32_t add_frame(FrameText frame);
  std::span<const FrameText> frames() const { return frames_; }
  /// Returns a written stack, which is not one of the profile's. It may be called at any time, even
  /// before the frame is added.
  StackId push(StackId caller, std::uint32_t frame) {
    return context_.held.push(written_, caller, frame + 1);
  }

  /// Adds the frames to the profile, and sets its writer and the quality of its lines. `dialect` is
  /// null for an unknown writer. Call it once, after the last `add_frame`.
  void resolve(const WriterDialect* dialect);
  /// Sets the thread of the samples that follow. Any of the texts may be empty.
  void set_thread(std::string_view name, std::string_view process = {}, std::string_view id = {});
  /// Adds a sample with the values that were set in the context's `SampleWriter`.
  void add_sample(StackId written, std::optional<std::int64_t> time_nanos);

 private:
  /// The labels that frames have given to a stack. Those that are empty were not given.
  struct Marks {
    std::string_view state;
    std::string_view thread;
    std::string_view process;
    std::string_view process_id;

    auto operator<=>(const Marks&) const = default;
  };
  struct Resolved {
    StackId stack{};
    /// An index into `marks_`.
    std::uint32_t marks = 0;
  };

  bool is_function(const FrameText& frame) const;
  /// Returns what `caller` becomes with a frame on top.
  Resolved extend(Resolved caller, std::uint32_t frame);
  LabelSetId labels_for(const Marks& marks);

  JsonContext& context_;
  WriterDialect dialect_;
  std::vector<FrameText> frames_;
  /// For each frame; `none` if it is not a function.
  std::vector<LocationId> locations_;
  /// Has each frame's number plus 1 in place of a location.
  StackBuilder written_;
  /// For the first stacks of `written_`. It grows as samples need it.
  std::vector<Resolved> resolved_{Resolved{}};
  std::vector<Marks> marks_{Marks{}};
  std::map<Marks, std::uint32_t> mark_indexes_;

  std::string thread_name_;
  std::string process_;
  std::string thread_id_;
  /// The current thread's labels for the marks of the last sample, and by index into `marks_`.
  std::optional<std::uint32_t> last_marks_;
  LabelSetId last_labels_{};
  std::map<std::uint32_t, LabelSetId> labels_;
};

}  // namespace emberline
