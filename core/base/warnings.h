#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace emberline {

/// What a load survived. A million damaged records of one kind make one warning.
class Warnings {
 public:
  /// Adds a sentence, once.
  void note(std::string text);
  /// Counts a skipped record: `skipped("no count at its end", "line", 7)` ends up as
  /// "skipped 3 records: no count at its end (first at line 7)".
  void skipped(std::string_view why, std::string_view place, std::uint64_t position);

  std::vector<std::string> list() const;

 private:
  struct Skips {
    std::string why;
    std::string first;
    std::uint64_t count = 0;
  };
  std::vector<std::string> notes_;
  std::vector<Skips> skips_;
};

}  // namespace emberline
