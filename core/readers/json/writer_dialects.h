#pragma once
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// What each program that writes Chrome traces or speedscope files means by them. Neither format
// says what a frame's line is, or which frames are not functions. To add a writer, give it a row in
// writer_dialects.cc.
namespace emberline {

enum class LineMeaning : std::uint8_t {
  /// The frames themselves must show which of the other two it is.
  unknown,
  /// The line that was running, or that made the call.
  running,
  /// The line where the function starts.
  start,
};

/// A kind of speedscope profile that measures something other than the file's other profiles.
struct TrackKind {
  /// How the profile's name starts. The rest names the thread.
  std::string_view prefix;
  std::string_view metric;
};

struct WriterDialect {
  /// Becomes `Metadata::writer`.
  std::string_view writer;

  // Any one of these four identifies the writer.
  /// A part of speedscope's `exporter`, in lower case.
  std::string_view exporter;
  /// The `cat` of a trace's event, in lower case.
  std::string_view category;
  /// A key in the `args` of a trace's event.
  std::string_view argument;
  /// A key in an entry of a trace's `stackFrames`.
  std::string_view stack_frame_key;

  LineMeaning lines = LineMeaning::unknown;
  /// Whether a span's `args` have its file and line. Such a writer nests its spans strictly.
  bool has_places = false;
  /// Whether the functions' starts are positions in a bundle, though the lines are in the sources.
  bool has_generated_starts = false;
  /// Whether a span is written when it ends, so that of two equal spans the later is the parent.
  bool writes_children_first = false;
  /// How the names of spans start that only sum up other spans.
  std::string_view summary_prefix;

  /// Whether threads and processes are written as root frames. They become labels.
  bool has_owner_frames = false;
  /// Frames that are not functions. Their cost belongs to their caller.
  std::array<std::string_view, 2> fillers{};
  /// Like `fillers`, but each becomes the label `state`. They also identify the writer of a
  /// speedscope file that has no `exporter`.
  std::array<std::string_view, 2> states{};
  std::span<const TrackKind> tracks;
};

/// Returns the first dialect whose `field` is `text`, or null. Empty text matches none.
const WriterDialect* dialect_with(std::string_view WriterDialect::* field, std::string_view text);
/// These return null if no dialect fits.
const WriterDialect* dialect_with_argument(std::string_view key);
const WriterDialect* dialect_of_exporter(std::string_view exporter);
const WriterDialect* dialect_with_state(std::string_view frame);

}  // namespace emberline
