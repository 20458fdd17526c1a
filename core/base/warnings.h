#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

/// A problem that did not stop a load. Code that reacts to one looks at its kind, never its text.
struct Warning {
  enum class Kind {
    /// The user should know of it, but the whole input was read.
    note,
    /// Part of the input is not there, as when a file is cut short or is still being written.
    incomplete,
  };

  Kind kind = Kind::note;
  /// For the user.
  std::string text;

  bool operator==(const Warning&) const = default;
};

/// The texts alone, which is how the protocol and the command line give warnings.
std::vector<std::string> texts_of(const std::vector<Warning>& warnings);

/// Collects the warnings of one input. Repeats are dropped and their number is bounded, so that a
/// million damaged records make one warning.
class Warnings {
 public:
  void note(std::string text) { add({Warning::Kind::note, std::move(text)}); }
  void incomplete(std::string text) { add({Warning::Kind::incomplete, std::move(text)}); }

  /// Counts a damaged record. After three calls like `skipped("no count at its end", "line", 7)`,
  /// the warning is "skipped 3 records: no count at its end (first at line 7)".
  void skipped(std::string_view why, std::string_view place, std::uint64_t position,
               Warning::Kind kind = Warning::Kind::note);
  /// The same for a record that is unusable because its end is not there.
  void skipped_incomplete(std::string_view why, std::string_view place, std::uint64_t position) {
    skipped(why, place, position, Warning::Kind::incomplete);
  }

  std::vector<Warning> list() const;

 private:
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
