#include "core/base/warnings.h"

#include <algorithm>

namespace emberline {
namespace {

// A file can be damaged in more ways than anyone would read.
constexpr std::size_t kMostKinds = 100;

}  // namespace

void Warnings::note(std::string text) {
  if (notes_.size() < kMostKinds && std::ranges::find(notes_, text) == notes_.end()) {
    notes_.push_back(std::move(text));
  }
}

void Warnings::skipped(std::string_view why, std::string_view place, std::uint64_t position) {
  if (skips_.size() >= kMostKinds) why = "damaged in other ways";
  auto kind = std::ranges::find(skips_, why, &Skips::why);
  if (kind == skips_.end()) {
    kind = skips_.insert(
        kind, {std::string(why), std::string(place).append(" ").append(std::to_string(position))});
  }
  ++kind->count;
}

std::vector<std::string> Warnings::list() const {
  std::vector<std::string> all = notes_;
  for (const Skips& kind : skips_) {
    all.push_back(kind.count == 1 ? "skipped 1 record: " + kind.why + " (at " + kind.first + ")"
                                  : "skipped " + std::to_string(kind.count) +
                                        " records: " + kind.why + " (first at " + kind.first + ")");
  }
  return all;
}

}  // namespace emberline
