#pragma once
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/readers/common/frames.h"
#include "core/readers/common/text_table.h"

namespace emberline::folded {

/// Turns texts like `main;parse;lex` into stacks. Each distinct frame is parsed only once.
class Stacks {
 public:
  /// `expected` is how the file's writer spells frames, or `plain` if that is unknown.
  Stacks(ProfileBuilder& out, Holdings& held, Spelling expected)
      : out_(out), expected_(expected), pieces_(held), compounds_(held) {}

  StackId add(std::string_view text);
  /// Gives functions their final names. No stack may be added afterwards.
  void finish() { namesakes_.tell_apart(out_.symbols()); }

  /// The sum of the depths of the stacks so far.
  std::uint64_t frame_count() const { return frame_count_; }
  bool has_frame(std::string_view text) const { return pieces_.contains(text); }
  /// Whether `text` is a known frame or the start of one.
  bool starts_frame(std::string_view text) const {
    return has_frame(text) || pieces_.has_only_longer(text);
  }

 private:
  LocationId location_of(std::string_view frame);

  ProfileBuilder& out_;
  Spelling expected_;
  /// The texts between semicolons. Nearly all of them are whole frames.
  TextTable<LocationId> pieces_;
  /// The frames that start with a piece which may not be whole, as in `f::<[u8; 4]>`.
  TextTable<LocationId> compounds_;
  Namesakes namesakes_;
  std::vector<LocationId> path_;
  std::uint64_t frame_count_ = 0;
};

}  // namespace emberline::folded
