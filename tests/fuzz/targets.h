#pragma once
#include <source_location>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace emberline::fuzz {

/// How much is done with a profile that loads.
enum class Effort {
  quick,     ///< Now and then one view and one report, chosen by the input's hash.
  thorough,  ///< Every view and every report.
};

/// Feeds any bytes to one part of the product. A refusal is fine; a finding is a crash or an
/// exception that gets out. No target fetches a URL, runs a program or writes where its input says.
struct Target {
  std::string_view name;
  /// False if the input is meant for another target.
  bool (*run)(std::string_view input, Effort effort);
};

std::span<const Target> targets();
/// Null if there is none of that name.
const Target* find_target(std::string_view name);

/// Makes a finding of a promise that is broken.
inline void expect(bool holds, std::source_location at = std::source_location::current()) {
  if (holds) return;
  throw std::logic_error(std::string(at.file_name()) + ":" + std::to_string(at.line()) +
                         " does not hold");
}

}  // namespace emberline::fuzz
