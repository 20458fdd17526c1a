#include "core/readers/json/written_stacks.h"

#include <algorithm>
#include <utility>

namespace emberline {
namespace {

/// Decides what an unknown writer's lines are. They are running lines if many functions occur with
/// more than one. Otherwise they are taken as starts, which claims the least.
LineMeaning meaning_shown_by(std::span<const FrameText> frames) {
  std::map<std::pair<std::string_view, std::string_view>, std::int32_t> lines;
  std::size_t repeats = 0;
  for (const FrameText& frame : frames) {
    if (frame.line == 0 || frame.name.empty() || frame.name.starts_with("(anonymous")) continue;
    const auto first = lines.try_emplace({frame.name, frame.file}, frame.line).first;
    repeats += first->second != frame.line ? 1 : 0;
  }
  // A few functions with two lines may just be different functions of the same name.
  return repeats * 5 > lines.size() ? LineMeaning::running : LineMeaning::start;
}

}  // namespace

std::uint32_t WrittenStacks::add_frame(FrameText frame) {
  if (frame.file.empty() && frame.line == 0)
    frame = parse_frame_text(frame.name, FrameOrigin::title).frame;
  context_.held.add(frame.name.size() + frame.file.size());
  context_.held.keep(frames_, std::move(frame));
  return static_cast<std::uint32_t>(frames_.size() - 1);
}

bool WrittenStacks::is_function(const FrameText& frame) const {
  return std::ranges::count(dialect_.fillers, frame.name) == 0 &&
         std::ranges::count(dialect_.states, frame.name) == 0 &&
         !(dialect_.has_owner_frames && frame.file.empty() && parse_owner(frame.name));
}

void WrittenStacks::resolve(const WriterDialect* dialect) {
  Metadata& metadata = context_.read.out.metadata();
  if (dialect != nullptr) {
    dialect_ = *dialect;
    metadata.writer = dialect->writer;
  }
  const LineMeaning meaning =
      dialect_.lines == LineMeaning::unknown ? meaning_shown_by(frames_) : dialect_.lines;
  for (FrameText& frame : frames_) {
    if (meaning != LineMeaning::start || frame.line == 0) continue;
    mark_line_as_start(frame);
    metadata.line_quality = LineQuality::function_start;
  }
  tell_functions_apart(frames_);
  for (FrameText& frame : frames_) {
    if (dialect_.has_generated_starts) frame.start_line = 0;
    locations_.push_back(is_function(frame) ? intern_location(context_.read.out.symbols(), frame)
                                            : LocationId::none);
  }
}

WrittenStacks::Resolved WrittenStacks::extend(Resolved caller, std::uint32_t frame) {
  ProfileBuilder& out = context_.read.out;
  if (frame >= locations_.size()) {
    context_.read.warnings.note("some stacks name a frame that the file lacks, shown as unknown");
    return {out.stacks().push(caller.stack, out.symbols().location("<unknown>")), caller.marks};
  }
  if (locations_[frame] != LocationId::none)
    return {out.stacks().push(caller.stack, locations_[frame]), caller.marks};

  const std::string& name = frames_[frame].name;
  Marks marks = marks_[caller.marks];
  if (std::ranges::count(dialect_.states, name) > 0) {
    marks.state = name;
  } else if (const std::optional<Owner> owner = parse_owner(name)) {
    (owner->is_process ? marks.process : marks.thread) = owner->name;
    if (owner->is_process) marks.process_id = owner->id;
  }
  const auto [entry, is_new] = mark_indexes_.try_emplace(marks, marks_.size());
  if (is_new) context_.held.keep(marks_, marks);
  return {caller.stack, entry->second};
}

void WrittenStacks::set_thread(std::string_view name, std::string_view process,
                               std::string_view id) {
  thread_name_ = name;
  process_ = process;
  thread_id_ = id;
  labels_.clear();
  last_marks_.reset();
}

LabelSetId WrittenStacks::labels_for(const Marks& marks) {
  ProfileBuilder& out = context_.read.out;
  std::vector<Label> labels = context_.samples.thread_labels(
      thread_name_.empty() ? marks.thread : thread_name_,
      marks.process_id.empty() ? process_ : process_label(marks.process, marks.process_id),
      thread_id_);
  if (!marks.state.empty()) labels.push_back(out.text_label("state", marks.state));
  return out.label_set(labels);
}

void WrittenStacks::add_sample(StackId written, std::optional<std::int64_t> time_nanos) {
  // A caller always has a lower id than its callees.
  while (resolved_.size() <= index_of(written)) {
    const auto next = static_cast<StackId>(resolved_.size());
    context_.held.keep(resolved_, extend(resolved_[index_of(written_.caller(next))],
                                         index_of(written_.location(next)) - 1));
  }
  const Resolved resolved = resolved_[index_of(written)];
  if (resolved.marks != last_marks_) {
    const auto [labels, is_new] = labels_.try_emplace(resolved.marks);
    if (is_new) labels->second = labels_for(marks_[resolved.marks]);
    last_marks_ = resolved.marks;
    last_labels_ = labels->second;
  }
  context_.samples.add(resolved.stack, last_labels_, time_nanos);
}

}  // namespace emberline
