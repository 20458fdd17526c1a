#pragma once
#include <memory>
#include <span>
#include <string_view>

#include "core/model/profile.h"

namespace emberline {

/// Adds to a `Symbols`. Equal functions and equal locations added through one builder get one id.
class SymbolBuilder {
 public:
  explicit SymbolBuilder(Symbols& symbols);
  ~SymbolBuilder();
  SymbolBuilder(const SymbolBuilder&) = delete;
  SymbolBuilder& operator=(const SymbolBuilder&) = delete;

  StringId string(std::string_view text) { return symbols_.strings.intern(text); }
  /// The ids of `count` strings, which `text_at(i)` gives. Quicker than one at a time.
  template <class TextAt>
  std::vector<StringId> strings(std::size_t count, const TextAt& text_at) {
    // In a large pool each look-up is a cache miss, so they are asked for well ahead.
    constexpr std::size_t kAhead = 16;
    symbols_.strings.reserve(count);
    std::vector<StringId> added(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (i + kAhead < count) symbols_.strings.prefetch(text_at(i + kAhead));
      added[i] = string(text_at(i));
    }
    return added;
  }
  MappingId mapping(const Mapping& mapping) { return symbols_.mappings.add(mapping); }
  /// A mapping known only by its path or name; the same for the same text.
  MappingId module(std::string_view file);
  FunctionId function(const Function& function);
  /// `frames` is outermost first, and may be empty.
  LocationId location(std::span<const Frame> frames, MappingId mapping = MappingId::none,
                      std::uint64_t address = 0);
  /// The usual case of one frame in its function's own file.
  LocationId location(std::string_view name, std::string_view file = {}, std::int32_t line = 0);

  const Symbols& symbols() const { return symbols_; }

 private:
  struct Indexes;
  Symbols& symbols_;
  std::unique_ptr<Indexes> indexes_;
};

}  // namespace emberline
