#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

/// A problem that did not stop a load. Code that reacts to one looks at its kind, never its text.
struct Warning {
  enum class Kind {
    /// The user should know of the problem, but no part of the input is missing.
    note,
    /// Part of the input is not there, as when a file is cut short or is still being written.
    incomplete,
  };

  Kind kind = Kind::note;
  /// The message for the user.
  std::string text;

  bool operator==(const Warning&) const = default;
};

/// Returns only the texts, which is the form in which the protocol and the command line report
/// them.
std::vector<std::string> texts_of(const std::vector<Warning>& warnings);

/// Collects the warnings of one input. Repeats are dropped and the number of warnings is bounded,
/// so a million damaged records make one warning. It is not safe to share among threads.
class Warnings {
 public:
  void note(std::string text) { add({Warning::Kind::note, std::move(text)}); }
  void incomplete(std::string text) { add({Warning::Kind::incomplete, std::move(text)}); }

  /// Counts a damaged record. After three calls like `skipped("no count at its end", "line", 7)`,
  /// the warning is "skipped 3 records: no count at its end (first at line 7)".
  void skipped(std::string_view why, std::string_view place, std::uint64_t position,
               Warning::Kind kind = Warning::Kind::note);
  /// Like `skipped`, for a record that is unusable because it was cut short.
  void skipped_incomplete(std::string_view why, std::string_view place, std::uint64_t position) {
    skipped(why, place, position, Warning::Kind::incomplete);
  }

  /// Returns the plain warnings in the order they were added, then one for each reason for
  /// skipping.
  std::vector<Warning> list() const;

 private:
  /// The records that were skipped for one reason.
  struct Skips {
    Warning::Kind kind;
    std::string why;
    /// Where the first such record is, such as "line 7".
    std::string first;
    std::uint64_t count = 0;
  };

  void add(Warning warning);

  std::vector<Warning> sentences_;
  std::vector<Skips> skips_;
};

}  // namespace emberline
