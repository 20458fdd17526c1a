#include "core/base/warnings.h"

#include <algorithm>

#include <fmt/format.h>

namespace emberline {
namespace {

/// The bound is for each kind, so that many notes cannot crowd out an `incomplete` warning.
constexpr std::size_t kMostWarningsOfAKind = 100;

template <class Item>
bool is_full(const std::vector<Item>& items, Warning::Kind kind) {
  return static_cast<std::size_t>(std::ranges::count(items, kind, &Item::kind)) >=
         kMostWarningsOfAKind;
}

}  // namespace

std::vector<std::string> texts_of(const std::vector<Warning>& warnings) {
  std::vector<std::string> texts;
  texts.reserve(warnings.size());
  for (const Warning& warning : warnings) texts.push_back(warning.text);
  return texts;
}

void Warnings::add(Warning warning) {
  const auto is_listed = [&] { return std::ranges::find(sentences_, warning) != sentences_.end(); };
  if (is_listed()) return;
  if (is_full(sentences_, warning.kind))
    warning.text = "there are more warnings than can be listed";
  if (!is_listed()) sentences_.push_back(std::move(warning));
}

void Warnings::skipped(std::string_view why, std::string_view place, std::uint64_t position,
                       Warning::Kind kind) {
  const auto is_alike = [&](const Skips& skips) { return skips.why == why && skips.kind == kind; };
  auto alike = std::ranges::find_if(skips_, is_alike);
  // A reason that is listed keeps its own count, however many others there are.
  if (alike == skips_.end() && is_full(skips_, kind)) {
    why = "damaged in other ways";
    alike = std::ranges::find_if(skips_, is_alike);
  }
  if (alike == skips_.end()) {
    alike = skips_.insert(alike, {kind, std::string(why), fmt::format("{} {}", place, position)});
  }
  ++alike->count;
}

std::vector<Warning> Warnings::list() const {
  std::vector<Warning> all = sentences_;
  for (const auto& [kind, why, first, count] : skips_) {
    all.push_back({kind, count == 1 ? fmt::format("skipped 1 record: {} (at {})", why, first)
                                    : fmt::format("skipped {} records: {} (first at {})", count,
                                                  why, first)});
  }
  return all;
}

}  // namespace emberline
